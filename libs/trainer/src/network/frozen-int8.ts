// Frozen matrices in int8. The backward pass multiplies by the transpose, which is quantised as a matrix of its own.
import type { Checkpoint } from '#checkpoint';
import { Int8Weights, type Matrix, type Outliers, type WeightFile } from '#network';
import type { Value } from '#onnx';
import type { Tape } from '../gradients/tape.js';

const transposeMark = ':transposed';
const tile = 16;

function withTransposes(checkpoint: Checkpoint): Checkpoint {
  const originalOf = (name: string) =>
    name.endsWith(transposeMark) ? name.slice(0, -transposeMark.length) : undefined;
  // A matrix is asked for in many pieces, each of which needs all its rows.
  let last: { name: string; values: Float32Array } | undefined;
  return {
    ...checkpoint,
    shape: (name) => (originalOf(name) ? checkpoint.shape(originalOf(name)!).toReversed() : checkpoint.shape(name)),
    read(name, rows) {
      const original = originalOf(name);
      if (!original) return checkpoint.read(name, rows);
      if (last?.name !== original) last = { name: original, values: checkpoint.read(original) };
      const [[height, width], { values }] = [checkpoint.shape(original), last];
      const [from, to] = rows ?? [0, width];
      const turned = new Float32Array((to - from) * height);
      // A tile of rows is turned at once, so that the writes fall side by side.
      for (let first = 0; first < height; first += tile)
        for (let column = from; column < to; column++)
          for (let row = first; row < Math.min(height, first + tile); row++)
            turned[(column - from) * height + row] = values[row * width + column];
      return turned;
    },
  };
}

export class FrozenInt8 {
  private readonly checkpoint: Checkpoint;

  constructor(
    private readonly tape: Tape,
    checkpoint: Checkpoint,
    private readonly file: WeightFile,
  ) {
    this.checkpoint = withTransposes(checkpoint);
  }

  /** `exact` gives a matrix in float32. */
  dense(x: Value, outliers: Outliers | undefined, exact: (name: string) => Value): (matrix: Matrix) => Value {
    const { tape } = this;
    const quantised = (input: Value, kind?: Outliers) =>
      new Int8Weights(tape, this.checkpoint, this.file).dense(input, 'float32', kind);
    let project: ReturnType<typeof quantised> | undefined;
    const back = (gradient: Value, { name }: Matrix) =>
      // A logit's gradient is a probability, and most of those are far below one step of int8.
      outliers === 'output'
        ? tape.op('Gemm', [gradient, exact(name)])
        : quantised(gradient)([{ name: name + transposeMark }], 'float32');
    return (matrix) =>
      tape.fused([x], () => [
        (project ??= quantised(x, outliers))([matrix], 'float32'),
        (gradient) => tape.add(x, () => back(gradient, matrix)),
      ]);
  }
}
