import type { Precision } from '#checkpoint';
import type { Value } from '#onnx';
import type { Transformer } from './transformer.js';

/** The vocabulary as `count` runs of `size` tokens. The last may be padded. */
export interface Tiles {
  size: number;
  count: number;
  /** The most rows to score at once. */
  rows: number;
}

const tileSize = 1024;

/**
 * In int8, passes over a large vocabulary's logits take as long as the product that made them, unless they find them in
 * the core's own cache. So the output layer works on a tile at a time.
 */
export function tilesOf(vocabSize: number, precision: Precision): Tiles {
  if (precision !== 'int8' || vocabSize <= 2 * tileSize) return { size: vocabSize, count: 1, rows: Infinity };
  return { size: tileSize, count: Math.ceil(vocabSize / tileSize), rows: 160 };
}

/**
 * The output layer, for the rows of `decoded` that `row` names. It gives each tile's `logits.N` [rows, size] and a
 * `summary`. With several tiles, the rows numbered `tempered` are also summarised at their `inverseTemperature`.
 */
export function buildOutput(model: Transformer, { size, count }: Tiles): void {
  const { graph, spec } = model;
  const decoded = graph.input('decoded', 'float32', ['all', spec.dModel]);
  const logitsOf = model.outputLayer(graph.op('Gather', [decoded, graph.input('row', 'int32', ['rows'])]));
  const [tempered, inverseTemperature] =
    count > 1
      ? [
          graph.input('tempered', 'int32', ['distributions']),
          graph.input('inverseTemperature', 'float32', ['distributions', 1]),
        ]
      : [];
  const first = (x: Value) => graph.op('Gather', [x, graph.literal('int64', [0])], { axis: 1 });
  const firstShare = (x: Value) => first(graph.op('LogSoftmax', [x]));
  const parts: Value[] = [];
  for (let tile = 0; tile < count; tile++) {
    const end = Math.min((tile + 1) * size, spec.vocabSize);
    const logits = logitsOf(tile * size, end);
    parts.push(graph.reduce('Sum', logits), first(logits), firstShare(logits));
    const scaled = tempered && graph.op('Mul', [graph.op('Gather', [logits, tempered]), inverseTemperature]);
    if (scaled) parts.push(graph.reduce('Max', logits), firstShare(scaled));
    graph.output(`logits.${tile}`, 'float32', graph.pad(logits, (tile + 1) * size - end, -Infinity));
  }
  // ONNX Runtime orders nodes by walking back from the outputs. With one to walk from, it finishes a tile at a time.
  graph.output('summary', 'float32', graph.op('Concat', parts, { axis: 0 }));
}

/**
 * Reads the output layer's summary. For each tile it has columns with a number for each row: the sum of the logits, the
 * first logit, and the first log-softmax. With several tiles, the highest logit and the tempered log-softmax follow.
 */
export class Summary {
  readonly values: Float32Array;
  private readonly stride: number;

  constructor(
    readonly tiles: number,
    readonly rows: number,
    temperedRows: number,
  ) {
    this.stride = tiles > 1 ? 4 * rows + temperedRows : 3 * rows;
    this.values = new Float32Array(tiles * this.stride);
  }

  /** NaN if a logit is not finite, which the sum shows and the softmax kernel would hide. */
  logSumExp(tile: number, row: number): number {
    return Number.isFinite(this.at(tile, 0, row)) ? this.at(tile, 1, row) - this.at(tile, 2, row) : NaN;
  }

  highest(tile: number, row: number): number {
    return this.at(tile, 3, row);
  }

  /** For a row that is the `n`th of the tempered ones. */
  temperedLogSumExp(tile: number, row: number, n: number, temperature: number): number {
    return Math.fround(this.at(tile, 1, row) * Math.fround(1 / temperature)) - this.at(tile, 4, n);
  }

  private at(tile: number, column: number, row: number): number {
    return this.values[tile * this.stride + column * this.rows + row];
  }
}
