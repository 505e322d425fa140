import { dataTypes, type Session, tensor, type Tensor } from '#onnx';
import type { KvCache } from './cache.js';
import type { Move } from './slots.js';

export function copyOnHost(source: KvCache, target: KvCache, moves: Move[]): void {
  const { type, heads, dKv } = source.shape;
  const lineBytes = dKv * dataTypes[type].bytes;
  const headBytes = source.positions * lineBytes;
  source.blocks.forEach((block, i) => {
    const read = block.content();
    const written = target.blocks[i].content();
    for (const { from, to, start, end } of moves) {
      const bytes = (end - start) * lineBytes;
      let first = from * heads * headBytes + start * lineBytes;
      let at = to * heads * headBytes + start * lineBytes;
      for (let head = 0; head < heads; head++, first += headBytes, at += headBytes) {
        if (read === written) read.copyWithin(at, first, first + bytes);
        else written.set(read.subarray(first, first + bytes), at);
      }
    }
  });
}

/** For memory that JavaScript cannot reach. Three numbers a move go to the device, however long the move is. */
export function copyInGraph(session: Session, source: KvCache, target: KvCache, moves: Move[]): void {
  const { type, heads, dKv } = source.shape;
  const slotLines = heads * source.positions;
  const ends = new Int32Array(moves.length);
  const offsets = new Int32Array(2 * moves.length);
  let total = 0;
  moves.forEach(({ from, to, start, end }, i) => {
    offsets.set([from * slotLines + start - total, to * slotLines + start - total], 2 * i);
    ends[i] = total += end - start;
  });
  const inputs: Record<string, Tensor> = {
    total: tensor(Int32Array.of(total), []),
    ends: tensor(ends),
    offsets: tensor(offsets, [moves.length, 2]),
    headOffsets: tensor(Int32Array.from({ length: heads }, (_, head) => head * source.positions)),
  };
  const outputs: Record<string, Tensor> = {};
  const lines = ({ slots, blocks }: KvCache, i: number) => ({ type, dims: [slots * slotLines, dKv], data: blocks[i] });
  for (const i of source.blocks.keys()) {
    inputs[`source.${i}`] = lines(source, i);
    inputs[`target.${i}`] = outputs[`copied.${i}`] = lines(target, i);
  }
  session.runHere(inputs, outputs);
}
