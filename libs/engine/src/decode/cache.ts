import { Block, type DataType, dataTypes, type Allocator, type Tensor } from '#onnx';

/** The keys and values of every decoder layer: tensors of [slots, heads, positions, head size] that stay in one place. */
export class KvCache {
  readonly blocks: Block[];
  slots = 0;
  positions = 0;
  private capacity = 0;

  constructor(
    allocator: Allocator,
    readonly shape: { type: DataType; layers: number; heads: number; dKv: number; turnsKeys?: boolean },
  ) {
    this.blocks = Array.from({ length: 2 * shape.layers }, () => new Block(allocator));
  }

  /** Forgets what the cache held. */
  resize(slots: number, positions: number): void {
    const { type, heads, dKv } = this.shape;
    Object.assign(this, { slots, positions, capacity: positions });
    for (const block of this.blocks) block.reserve(slots * heads * positions * dKv * dataTypes[type].bytes);
  }

  /**
   * Packs a host cache's heads closely, with room for one more position. `kept` gives the length of each slot in use.
   * Attention is twice as quick when the gap between heads is under 512 bytes, since the processor's prefetcher then
   * runs on into the next head. That is possible only while all slots are equally full.
   */
  tighten(kept: { length: number }[]): void {
    const { type, heads, dKv } = this.shape;
    const lineBytes = dKv * dataTypes[type].bytes;
    const [{ length }] = kept;
    const unit = Math.ceil(512 / lineBytes);
    const tight = kept.every((slot) => slot.length === length) ? Math.ceil((length + 1) / unit) * unit : Infinity;
    const positions = Math.min(tight, this.capacity);
    if (positions === this.positions) return;
    const [from, to] = [this.positions * lineBytes, positions * lineBytes];
    const count = kept.length * heads;
    for (const block of this.blocks) {
      const bytes = block.content();
      for (let i = 0; i < count; i++) {
        const head = to > from ? count - 1 - i : i;
        bytes.copyWithin(head * to, head * from, head * from + kept[Math.floor(head / heads)].length * lineBytes);
      }
    }
    this.positions = positions;
  }

  /** So many slots from the `first` on, named `name.0` and so on. With `turnsKeys`, keys have their last two axes turned. */
  tensors(name: string, slots: number, first = 0): Record<string, Tensor> {
    const { type, heads, dKv } = this.shape;
    const tensors: Record<string, Tensor> = {};
    this.blocks.forEach((data, i) => {
      const dims = this.shape.turnsKeys && i % 2 === 0 ? [dKv, this.positions] : [this.positions, dKv];
      const offset = first * heads * this.positions * dKv * dataTypes[type].bytes;
      tensors[`${name}.${i}`] = { type, data, offset, dims: [slots, heads, ...dims] };
    });
    return tensors;
  }

  free(): void {
    for (const block of this.blocks) block.free();
  }
}
