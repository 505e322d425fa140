import { type DataType, dataTypes } from '#model';
import { Block, type Place } from '../runtime/memory.js';
import type { Tensor } from '../runtime/session.js';
import type { Move } from './slots.js';

/** Copies between the slots of two caches of one layout, which may be the same cache. */
export type Copy = (from: Cache, to: Cache, moves: Move[]) => Promise<void> | void;

/** The keys and values of every decoder layer: tensors of [slots, heads, positions, head size] that stay in one place. */
export class Cache {
  readonly blocks: Block[];
  slots = 0;
  positions = 0;

  constructor(
    place: Place,
    readonly shape: { type: DataType; layers: number; heads: number; dKv: number },
  ) {
    this.blocks = Array.from({ length: 2 * shape.layers }, () => new Block(place));
  }

  /** Forgets what the cache held. */
  resize(slots: number, positions: number): void {
    const { type, heads, dKv } = this.shape;
    Object.assign(this, { slots, positions });
    for (const block of this.blocks) block.reserve(slots * heads * positions * dKv * dataTypes[type].bytes);
  }

  /** The first `slots` slots, named `name.0` and so on. Cross-attention keys have their last two axes turned. */
  tensors(name: 'past' | 'cross', slots: number): Record<string, Tensor> {
    const { type, heads, dKv } = this.shape;
    const tensors: Record<string, Tensor> = {};
    this.blocks.forEach((data, i) => {
      const turned = name === 'cross' && i % 2 === 0;
      tensors[`${name}.${i}`] = {
        type,
        data,
        dims: turned ? [slots, heads, dKv, this.positions] : [slots, heads, this.positions, dKv],
      };
    });
    return tensors;
  }

  free(): void {
    for (const block of this.blocks) block.free();
  }
}

export const copyOnHost: Copy = (source, target, moves) => {
  const { heads, dKv } = source.shape;
  const line = source.positions * dKv;
  source.blocks.forEach((block, i) => {
    const read = block.words();
    const written = source === target ? read : target.blocks[i].words();
    for (const { from, to, start, end } of moves) {
      for (let head = 0; head < heads; head++) {
        const first = (from * heads + head) * line;
        const at = (to * heads + head) * line + start * dKv;
        if (read === written) read.copyWithin(at, first + start * dKv, first + end * dKv);
        else written.set(read.subarray(first + start * dKv, first + end * dKv), at);
      }
    }
  });
};
