import { Summary } from '#network';
import { column, tensor, type Tensor } from '#onnx';
import type { Step } from './decoder.js';
import type { Network } from './network.js';

/** A row at a temperature. */
export type Tempered = { row: number; temperature: number };

/** The logits of some of a step's rows, which stay on their device, and what is known of each tile of them. */
export class Logits {
  private readonly logSumExps: Float64Array;
  /** Scratch space with a number for each tile. */
  private readonly masses: Float64Array;

  /** `tensor` is [tiles x rows, tile size]. */
  private constructor(
    readonly tensor: Tensor,
    private readonly summary: Summary,
    private readonly first: number,
    private readonly tempered: Tempered[],
  ) {
    const masses = (this.masses = new Float64Array(summary.tiles));
    this.logSumExps = new Float64Array(summary.rows).map((_, row) => {
      for (let tile = 0; tile < masses.length; tile++) masses[tile] = summary.logSumExp(tile, row);
      return logSumExp(masses);
    });
  }

  /** Runs the output layer on so many `rows` from the `first`, overwriting the logits of the last run. */
  static of(network: Network, step: Step, first: number, rows: number, tempered: Tempered[]): Logits {
    const { size, count } = network.tiles;
    const all: Tensor = { type: 'float32', dims: [count * rows, size], data: step.logits };
    const summary = new Summary(count, rows, tempered.length);
    const row = tensor(new Int32Array(rows).map((_, i) => first + i));
    const inputs: Record<string, Tensor> = { decoded: step.decoded, row };
    const outputs: Record<string, Tensor> = { summary: column(summary.values) };
    for (let tile = 0; tile < count; tile++)
      outputs[`logits.${tile}`] = { ...all, dims: [rows, size], offset: 4 * tile * rows * size };
    if (count > 1) {
      inputs.tempered = tensor(new Int32Array(tempered.map((one) => one.row - first)));
      inputs.inverseTemperature = column(new Float32Array(tempered.map(({ temperature }) => 1 / temperature)));
    }
    network.output.runHere(inputs, outputs);
    return new Logits(all, summary, first, tempered);
  }

  /** The row's log-sum-exp. Not finite when one of its logits is not. */
  logSumExp(row: number): number {
    return this.logSumExps[row - this.first];
  }

  /** Where a row's tile lies in `tensor`. */
  line(row: number, tile: number): number {
    return tile * this.summary.rows + row - this.first;
  }

  /** The `k` tiles with the highest logits, which between them hold a row's best `k` tokens. */
  bestTiles(row: number, k: number): number[] {
    const highest = (tile: number) => this.summary.highest(tile, row - this.first);
    const best: number[] = [];
    for (let tile = 0; tile < this.summary.tiles; tile++) {
      let place = best.length;
      for (; place > 0 && highest(best[place - 1]) < highest(tile); place--)
        if (place < k) best[place] = best[place - 1];
      if (place < k) best[place] = tile;
    }
    return best;
  }

  /** The tile that a uniform number falls in for the `n`th tempered row, and how far into that tile it falls. */
  sampleTile(n: number, uniform: number): { tile: number; within: number } {
    const { summary, masses } = this;
    const { row, temperature } = this.tempered[n];
    for (let tile = 0; tile < masses.length; tile++)
      masses[tile] = summary.temperedLogSumExp(tile, row - this.first, n, temperature);
    const total = logSumExp(masses);
    for (let tile = 0, left = uniform; ; tile++) {
      const share = Math.exp(masses[tile] - total);
      // The number must stay below 1 in float32.
      if (left < share || tile === masses.length - 1) return { tile, within: Math.min(left / share, 1 - 2 ** -23) };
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
