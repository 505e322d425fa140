// hyparquet trusts the sizes in a delta-encoded page: one negative size makes it read the same block forever.
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import type { DataReader, Encoding } from 'hyparquet/src/types.js';
import { readerOf, skipInteger } from './thrift.js';

/** A header with the first value, then blocks: the least delta, each miniblock's bit width, and the miniblocks. */
function checkBlocks({ view, offset }: DataReader, count: number): void {
  const reader = { view, offset };
  const [blockSize, miniblocks] = [readVarInt(reader), readVarInt(reader), readVarInt(reader)];
  skipInteger(reader);
  const miniblockSize = blockSize / miniblocks;
  for (let seen = 1; seen < count;) {
    if (!(miniblocks > 0 && miniblocks < view.byteLength && miniblockSize > 0 && miniblockSize % 8 === 0)) {
      throw new Error('a block of deltas has an impossible size');
    }
    skipInteger(reader);
    const widthsAt = reader.offset;
    reader.offset += miniblocks;
    for (let i = 0; i < miniblocks && seen < count; i++, seen += miniblockSize) {
      reader.offset += (miniblockSize * view.getUint8(widthsAt + i)) / 8;
    }
  }
}

function readLengths(reader: DataReader, count: number): Int32Array {
  checkBlocks(reader, count);
  const lengths = new Int32Array(count);
  deltaBinaryUnpack(reader, count, lengths);
  return lengths;
}

/** Checks the `count` values of a page in one of the three delta encodings. */
export function checkDeltas(bytes: Uint8Array, encoding: Encoding, count: number): void {
  const reader = readerOf(bytes);
  if (encoding !== 'DELTA_BYTE_ARRAY') return checkBlocks(reader, count);
  // Each value is a prefix of the one before, and a suffix from the page. The decoder allocates their sum.
  const [prefixes, suffixes] = [readLengths(reader, count), readLengths(reader, count)];
  for (let i = 0, previous = 0; i < count; previous = prefixes[i] + suffixes[i], i++) {
    reader.offset += suffixes[i];
    if (prefixes[i] < 0 || prefixes[i] > previous || suffixes[i] < 0 || reader.offset > bytes.length) {
      throw new Error('a value has an impossible length');
    }
  }
}
