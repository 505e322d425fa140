// hyparquet repeats a value as often as a run says, even past the end of its page, so one damaged length can cost
// minutes or all memory. This walks a page's runs first, without decoding them.
import type { ColumnMetaData, SchemaTree } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import type { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel, isFlatColumn } from 'hyparquet/src/schema.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { checkDeltas } from './deltas.js';
import { readerOf } from './thrift.js';

/** Writers pad their last run. */
const padding = 65_536;

const bitWidthOf = (maxLevel: number) => 32 - Math.clz32(maxLevel);

/** Parquet's hybrid encoding: each run is one value repeated, or groups of eight bit-packed values. */
function checkRuns(bytes: Uint8Array, bitWidth: number, count: number): void {
  const reader = readerOf(bytes);
  for (let seen = 0; seen < count && reader.offset < bytes.length;) {
    const header = readVarInt(reader);
    const [isPacked, length] = [header & 1, header >>> 1];
    seen += isPacked ? 8 * length : length;
    if (seen > count + padding) throw new Error('a run is longer than its page');
    // The decoder takes a byte even for an empty group.
    reader.offset += isPacked ? Math.max(1, length * bitWidth) : Math.ceil(bitWidth / 8);
  }
}

/** How many of a page's values are not null, by its definition levels. */
function countDefined(bytes: Uint8Array, maxLevel: number, count: number): number {
  if (maxLevel === 0) return count;
  const levels = new Uint8Array(count);
  readRleBitPackedHybrid(readerOf(bytes), bitWidthOf(maxLevel), levels, bytes.length);
  return levels.reduce((sum, level) => sum + Number(level === maxLevel), 0);
}

/** Checks a data page's repetition levels, definition levels and values, which follow each other. */
export function checkPageRuns(
  stored: Uint8Array,
  page: ReturnType<typeof parquetHeader>,
  { codec, type }: ColumnMetaData,
  path: SchemaTree[],
): void {
  const v2 = page.data_page_header_v2;
  const { num_values: count, encoding } = (v2 ?? page.data_page_header)!;
  // Version 2 gives the levels' lengths in its header, and compresses only the values.
  const lengths = v2 && [v2.repetition_levels_byte_length, v2.definition_levels_byte_length];
  let rest = v2 ? stored : decompressPage(stored, page.uncompressed_page_size, codec, compressors);
  let levels = rest;
  for (const [i, maxLevel] of [getMaxRepetitionLevel(path), getMaxDefinitionLevel(path)].entries()) {
    if (maxLevel === 0 && !lengths) continue;
    const [start, length] = lengths ? [0, lengths[i]] : [4, readerOf(rest).view.getUint32(0, true)];
    if (!(length >= 0 && start + length <= rest.length)) throw new Error('a page is cut short');
    levels = rest.subarray(start);
    if (maxLevel > 0) checkRuns(levels, bitWidthOf(maxLevel), count);
    rest = rest.subarray(start + length);
  }
  if (!/DICTIONARY|^RLE$|^DELTA/.test(encoding) || rest.length === 0) return;
  if (v2 && v2.is_compressed !== false) {
    rest = decompressPage(rest, page.uncompressed_page_size - (stored.length - rest.length), codec, compressors);
  }
  if (encoding.startsWith('DELTA')) {
    const defined =
      v2 && isFlatColumn(path) ? count - v2.num_nulls : countDefined(levels, getMaxDefinitionLevel(path), count);
    return checkDeltas(rest, encoding, defined);
  }
  // Booleans begin with their length, and a dictionary's indices with their bit width. This tells them apart as the decoder does.
  if (v2 ? encoding === 'RLE' : type === 'BOOLEAN') checkRuns(rest.subarray(4), 1, count);
  else checkRuns(rest.subarray(1), rest[0], count);
}
