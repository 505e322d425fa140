import {
  type Checkpoint,
  type AbsolutePositions,
  embedding,
  outputBias,
  outputLayer,
  type RelativePositions,
  type ModelSpec,
  type Stack,
} from '#checkpoint';
import { bucketOf } from '../graph/buckets.js';
import { sinusoids } from '../graph/sinusoids.js';
import type { Matrix, Project, Weights, Outliers } from '../graph/transformer.js';
import type { DataType, Graph, Value } from '#onnx';
import type { WeightFile } from './weight-file.js';

const valuesAtOnce = 1 << 20;

/** What every precision shares: tensors go from the checkpoint to the weight file as a graph first names them. */
export abstract class StoredWeights implements Weights {
  abstract readonly attentionType: DataType;
  readonly outputLayer: Matrix;
  protected readonly spec: ModelSpec;

  constructor(
    protected readonly graph: Graph,
    private readonly checkpoint: Checkpoint,
    private readonly file: WeightFile,
  ) {
    this.spec = checkpoint.spec;
    const bias = checkpoint.has(outputBias) ? outputBias : undefined;
    this.outputLayer = { name: checkpoint.has(outputLayer) ? outputLayer : embedding, bias };
  }

  abstract dense(x: Value, type: DataType, outliers?: Outliers): Project;

  tensor(name: string): Value {
    return this.store(name, 'float32', this.checkpoint.shape(name), () => this.rowsOf([{ name }], (rows) => rows));
  }

  relativeBias(name: string, stack: Stack): Value {
    const { heads } = this.spec;
    const positions = this.spec.positions as RelativePositions;
    const offsets = (stack === 'encoder' ? 2 : 1) * positions.maxDistance + 1;
    return this.store(name, 'float32', [heads, offsets], () => {
      const byBucket = this.checkpoint.read(name);
      const at = (head: number, i: number) =>
        byBucket[bucketOf(i - positions.maxDistance, stack, positions) * heads + head];
      return Array.from({ length: heads }, (_, head) => Float32Array.from({ length: offsets }, (_, i) => at(head, i)));
    });
  }

  positions(name: string): Value {
    const { dModel } = this.spec;
    const positions = this.spec.positions as AbsolutePositions;
    const { count, first, periods } = positions;
    const table = () => (periods ? sinusoids(positions, dModel) : this.checkpoint.read(name, [first, first + count]));
    return this.store(periods ? 'sinusoids' : name, 'float32', [count, dModel], () => [table()]);
  }

  /** The biases of some matrices end to end in float32, if any has one. */
  protected biasOf(matrices: Matrix[]): Value | undefined {
    if (!matrices.some(({ bias }) => bias)) return undefined;
    const { name, shape } = this.describe(matrices);
    return this.store(`${name}.bias`, 'float32', [shape[0]], () =>
      matrices.map((matrix) => {
        const { from, to } = this.partOf(matrix);
        return matrix.bias ? this.checkpoint.read(matrix.bias).subarray(from, to) : new Float32Array(to - from);
      }),
    );
  }

  protected store(name: string, type: DataType, dims: number[], pieces: () => Iterable<ArrayBufferView>): Value {
    return this.graph.constant(`${name}:${type}`, this.file.add(`${name}:${type}`, type, dims, pieces));
  }

  /** The largest magnitude in each row, as [rows, 1]. */
  protected largestOfRows(x: Value): Value {
    return this.graph.reduce('Max', this.graph.op('Abs', [x]));
  }

  /** A name for some matrices laid one below the other, and their [outputs, inputs]. */
  protected describe(matrices: Matrix[]): { name: string; shape: [number, number] } {
    const parts = matrices.map((matrix) => this.partOf(matrix));
    return {
      name: parts.map(({ name, from }) => `${name}@${from}`).join('+'),
      shape: [parts.reduce((sum, { from, to }) => sum + to - from, 0), parts[0].width],
    };
  }

  /** The same matrices, a few whole rows at a time. */
  protected *rowsOf<Changed>(matrices: Matrix[], change: (rows: Float32Array) => Changed): Generator<Changed> {
    for (const { name, from, to, width } of matrices.map((matrix) => this.partOf(matrix))) {
      const step = Math.ceil(valuesAtOnce / width);
      for (let row = from; row < to; row += step)
        yield change(this.checkpoint.read(name, [row, Math.min(row + step, to)]));
    }
  }

  private partOf({ name, rows }: Matrix) {
    const [height, width = 1] = this.checkpoint.shape(name);
    const [from, to] = rows ?? [0, height];
    return { name, from, to, width };
  }
}
