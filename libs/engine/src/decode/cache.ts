import { type DataType, dataTypes } from '#model';
import { Block, type Place } from '../runtime/memory.js';
import type { Tensor } from '../runtime/session.js';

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
