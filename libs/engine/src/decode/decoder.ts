import { buildShortening, gridInputs } from '#network';
import type { Prefix } from '#search';
import { Block, tensor, type Tensor } from '#onnx';
import type { BatchShape } from '../schedule/plan.js';
import { KvCache } from './cache.js';
import type { Network } from './network.js';
import { Slots } from './slots.js';

export interface Step {
  /** [rows, dModel]. */
  decoded: Tensor;
  /** Memory for the output layer to write into. */
  logits: Block;
}

const renamed = (tensors: Record<string, Tensor>, name: string) =>
  Object.fromEntries(Object.values(tensors).map((value, i) => [`${name}.${i}`, value]));

/** Runs the network for a changing set of sources, and owns their caches. It knows nothing of searches. */
export class Decoder {
  readonly past: KvCache;
  private cross: KvCache;
  /** Takes `cross` when that is shortened, and on a GPU the encoder's output on its way there. */
  private spare: KvCache;
  private readonly decoded: Block;
  private readonly logits: Block;
  private slots = new Slots();
  private batch!: BatchShape;
  /** The number of tokens of the source in each slot of `cross`. */
  private lengths: number[] = [];

  constructor(readonly network: Network) {
    const { allocator, pastType, crossType, spec } = network;
    const shape = { layers: spec.decoderLayers, heads: spec.heads, dKv: spec.dKv };
    const crossShape = { ...shape, type: crossType, turnsKeys: network.device.kind !== 'cpu' };
    this.past = new KvCache(allocator, { ...shape, type: pastType });
    [this.cross, this.spare] = [new KvCache(allocator, crossShape), new KvCache(allocator, crossShape)];
    [this.decoded, this.logits] = [new Block(allocator), new Block(allocator)];
  }

  /** Starts afresh, with no sources. */
  reset(batch: BatchShape): void {
    this.batch = batch;
    this.slots = new Slots();
    this.lengths = [];
    // Fused attention wants each row of its bias aligned.
    this.past.resize(batch.rows, Math.ceil(batch.newTokens / 8) * 8);
    this.cross.resize(batch.sources, batch.sourceTokens);
    const { spec, tiles } = this.network;
    this.decoded.reserve(4 * batch.rows * spec.dModel);
    this.logits.reserve(4 * Math.min(batch.rows, tiles.rows) * tiles.count * tiles.size);
  }

  /** What every source is padded to. */
  get sourceTokens(): number {
    return this.cross.positions;
  }

  /** Pads the sources less. The encoder pads later sources alike, and a GPU reads the padding at every step. */
  shorten(sourceTokens: number): void {
    const { cross, spare, network, lengths } = this;
    const session = network.helper('shorten', () =>
      buildShortening(cross.blocks.length, network.crossType, cross.shape.turnsKeys!),
    );
    spare.resize(cross.slots, sourceTokens);
    const keys = tensor(BigInt64Array.of(BigInt(sourceTokens)));
    const outputs = spare.tensors('shortened', lengths.length);
    session.runHere({ ...cross.tensors('cross', lengths.length), keys }, outputs);
    [this.cross, this.spare] = [spare, cross];
  }

  /** Encodes sources and puts them after those that are there. */
  add(sources: number[][]): void {
    const width = this.sourceTokens;
    const lengths = sources.map((tokens) => tokens.length);
    let next = 0;
    const rows = lengths.map((length) => Array.from({ length }, () => next++));
    const steps = tensor(Int32Array.from({ length: width }, (_, i) => i));
    const inputs = {
      tokens: tensor(Int32Array.from(sources.flat())),
      steps,
      ...gridInputs(rows, width, lengths, this.sourceTokens),
    };
    const { network, cross, spare } = this;
    const first = this.lengths.length;
    if (network.device.deviceMemory) {
      // A tensor cannot start in the middle of a WebGPU buffer.
      spare.resize(sources.length, width);
      network.encoder.runHere(inputs, spare.tensors('cross', sources.length));
      const moves = sources.map((_, from) => ({ from, to: first + from, start: 0, end: width }));
      network.copy(spare, cross, moves);
    } else {
      network.encoder.runHere(inputs, cross.tensors('cross', sources.length, first));
    }
    this.lengths.push(...lengths);
  }

  /** Keeps the sources now at the places in `order`, in that order. Each stays put or moves to a dropped one's place. */
  keep(order: number[]): void {
    const moves = order
      .map((from, to) => ({
        from,
        to,
        start: 0,
        end: this.cross.shape.turnsKeys ? this.sourceTokens : this.lengths[from],
      }))
      .filter(({ from, to }) => from !== to);
    this.network.copy(this.cross, this.cross, moves);
    this.lengths = order.map((from) => this.lengths[from]);
  }

  /** Runs the decoder on the distinct prefixes of each source. */
  step(groups: Prefix[][]): Step {
    const { network, slots } = this;
    const { rows, moves } = slots.assign(groups);
    network.copy(this.past, this.past, moves);
    if (network.pastType === 'int8') this.past.tighten(rows);
    const lines = groups.map((group) => group.map((prefix) => prefix.row));
    const width = lines.reduce((most, line) => Math.max(most, line.length), this.batch.minWidth);
    const past = this.past.tensors('past', rows.length);
    const decoded: Tensor = { type: 'float32', dims: [rows.length, network.spec.dModel], data: this.decoded };
    const cross = this.cross.tensors('cross', groups.length);
    const inputs = {
      ...rowInputs(rows),
      ...gridInputs(lines, width, this.lengths, this.sourceTokens),
      ...past,
      ...network.scales,
      ...cross,
    };
    network.decoder.runHere(inputs, {
      decoded,
      ...renamed(past, 'present'),
      ...(network.device.kind === 'cpu' && renamed(cross, 'kept')),
    });
    return { decoded, logits: this.logits };
  }

  free(): void {
    for (const memory of [this.past, this.cross, this.spare, this.decoded, this.logits]) memory.free();
  }
}

function rowInputs(rows: Prefix[]): Record<string, Tensor> {
  const [tokens, positions, positionOf] = [0, 1, 2].map(() => new Int32Array(rows.length));
  const distinct: number[] = [];
  rows.forEach(({ token, length }, row) => {
    const known = distinct.indexOf(length);
    tokens[row] = token;
    positions[row] = length;
    positionOf[row] = known < 0 ? distinct.push(length) - 1 : known;
  });
  return {
    tokens: tensor(tokens),
    positions: tensor(positions),
    positionOf: tensor(positionOf),
    distinctPositions: tensor(Int32Array.from(distinct), [distinct.length, 1, 1]),
    length: tensor(Int32Array.of(Math.max(...distinct) + 1), []),
  };
}
