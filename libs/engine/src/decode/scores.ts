import { column, tensor, type Tensor } from '#onnx';
import type { Step } from './decoder.js';
import type { Network } from './network.js';

/** A row at a temperature. */
export interface Tempered {
  row: number;
  temperature: number;
}

/** The logits of some of a step's rows, which stay where they are, and what is known of each tile of them. */
export class Scores {
  /** [tiles x rows, tile size]. */
  readonly logits: Tensor;
  private readonly tiles: number;
  private readonly summary: Float32Array;
  /** The length of one tile's part of the summary. */
  private readonly stride: number;
  private readonly normalisers: Float64Array;
  private readonly masses: Float64Array;

  private constructor(
    { tiles }: Network,
    step: Step,
    private readonly first: number,
    private readonly rows: number,
    private readonly tempered: Tempered[],
  ) {
    this.logits = { type: 'float32', dims: [tiles.count * rows, tiles.size], data: step.logits };
    this.tiles = tiles.count;
    this.stride = tiles.count > 1 ? 4 * rows + tempered.length : 3 * rows;
    this.summary = new Float32Array(tiles.count * this.stride);
    this.normalisers = new Float64Array(rows);
    this.masses = new Float64Array(tiles.count);
  }

  /** Runs the output layer on so many `rows` from the `first`, over the logits of the last run. */
  static async of(network: Network, step: Step, first: number, rows: number, tempered: Tempered[]): Promise<Scores> {
    const scores = new Scores(network, step, first, rows, tempered);
    const { size, count } = network.tiles;
    const row = tensor(new Int32Array(rows).map((_, i) => first + i));
    const inputs: Record<string, Tensor> = { decoded: step.decoded, row };
    const outputs: Record<string, Tensor> = { summary: column(scores.summary) };
    for (let tile = 0; tile < count; tile++)
      outputs[`logits.${tile}`] = { ...scores.logits, dims: [rows, size], offset: 4 * tile * rows * size };
    if (count > 1) {
      inputs.tempered = tensor(new Int32Array(tempered.map((view) => view.row - first)));
      inputs.coldness = column(new Float32Array(tempered.map(({ temperature }) => 1 / temperature)));
    }
    const { vocabSize, dModel } = network.config;
    // Reading the weights costs about as much as 32 rows, and the passes over the logits as a model 600 wider.
    await network.output.run(inputs, outputs, network.isBrief(((rows + 32) * vocabSize * (dModel + 600)) / 3e5));
    scores.normalise();
    return scores;
  }

  private normalise(): void {
    const { summary, rows, stride, masses } = this;
    for (let row = 0; row < rows; row++) {
      for (let tile = 0, at = row; tile < this.tiles; tile++, at += stride)
        masses[tile] = Number.isFinite(summary[at]) ? summary[at + rows] - summary[at + 2 * rows] : NaN;
      this.normalisers[row] = logSumExp(masses);
    }
  }

  /** A logit less its log-probability. Not finite when one of the row's logits is not. */
  normaliser(row: number): number {
    return this.normalisers[row - this.first];
  }

  /** Where a row's tile lies in `logits`. */
  line(row: number, tile: number): number {
    return tile * this.rows + row - this.first;
  }

  /** The `k` tiles with the highest logits, which between them hold a row's best `k` tokens. */
  bestTiles(row: number, k: number): number[] {
    const { summary, stride, tiles } = this;
    const start = 3 * this.rows + row - this.first;
    const best: number[] = [];
    for (let tile = 0; tile < tiles; tile++) {
      let place = best.length;
      for (; place > 0 && summary[start + best[place - 1] * stride] < summary[start + tile * stride]; place--)
        if (place < k) best[place] = best[place - 1];
      if (place < k) best[place] = tile;
    }
    return best;
  }

  /** The tile that a uniform number falls in under one of the `tempered` views, and how far into that tile it falls. */
  drawTile(view: number, uniform: number): { tile: number; within: number } {
    const { summary, rows, stride, masses, tiles } = this;
    const { row, temperature } = this.tempered[view];
    const coldness = Math.fround(1 / temperature);
    for (let tile = 0, at = 0; tile < tiles; tile++, at += stride)
      masses[tile] = Math.fround(summary[at + rows + row - this.first] * coldness) - summary[at + 4 * rows + view];
    const total = logSumExp(masses);
    for (let tile = 0, left = uniform; ; tile++) {
      const share = Math.exp(masses[tile] - total);
      // The number must stay below 1 in float32.
      if (left < share || tile === tiles - 1) return { tile, within: Math.min(left / share, 1 - 2 ** -23) };
      left -= share;
    }
  }
}

function logSumExp(values: Float64Array): number {
  if (values.length === 1) return values[0];
  let largest = -Infinity;
  let sum = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, values[i]);
  for (let i = 0; i < values.length; i++) sum += Math.exp(values[i] - largest);
  return largest + Math.log(sum);
}
