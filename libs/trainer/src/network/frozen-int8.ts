// Frozen matrices in int8. The backward pass multiplies by the transpose, which is quantised as a matrix of its own.
import type { Checkpoint } from '#checkpoint';
import { Int8Weights, type Matrix, type Outliers, type WeightFile } from '#network';
import type { Value } from '#onnx';
import type { Tape } from '../gradients/tape.js';

const transposeMark = ':transposed';

function withTransposes(checkpoint: Checkpoint): Checkpoint {
  const originalOf = (name: string) =>
    name.endsWith(transposeMark) ? name.slice(0, -transposeMark.length) : undefined;
  return {
    ...checkpoint,
    shape: (name) => (originalOf(name) ? checkpoint.shape(originalOf(name)!).toReversed() : checkpoint.shape(name)),
    read(name, rows) {
      const original = originalOf(name);
      if (!original) return checkpoint.read(name, rows);
      const [[height, width], values] = [checkpoint.shape(original), checkpoint.read(original)];
      const [from, to] = rows ?? [0, width];
      const turned = new Float32Array((to - from) * height);
      for (let row = 0; row < height; row++)
        for (let column = from; column < to; column++)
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
