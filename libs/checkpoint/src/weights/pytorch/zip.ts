import type { StoredFile } from '../stored-file.js';

export type Extent = { position: number; length: number };

const signatures = { end: 'PK\x05\x06', end64Locator: 'PK\x06\x07' };
const overflow = 0xffffffff;
const maxDirectoryBytes = 1 << 26;

/** Where the entries of an uncompressed zip lie, so that tensors are read in place. The offsets are APPNOTE.TXT's. */
export function zipEntries(file: StoredFile): Map<string, Extent> {
  const tail = file.bytes(Math.max(0, file.size - 66_000), Math.min(file.size, 66_000));
  const end = tail.lastIndexOf(signatures.end);
  if (end < 20) throw file.damaged('is cut short');
  let [length, start] = [tail.readUInt32LE(end + 12), tail.readUInt32LE(end + 16)];
  if (tail.toString('latin1', end - 20, end - 16) === signatures.end64Locator) {
    const end64 = file.bytes(Number(tail.readBigUInt64LE(end - 12)), 56);
    [length, start] = [40, 48].map((at) => Number(end64.readBigUInt64LE(at)));
  }
  if (length > maxDirectoryBytes) throw new Error('its directory is too long');
  const directory = file.bytes(start, length);
  const entries = new Map<string, Extent>();
  for (let at = 0; at < length;) {
    if (directory.readUInt16LE(at + 10) !== 0) throw new Error('it is compressed');
    const [nameBytes, extraBytes, commentBytes] = [28, 30, 32].map((field) => directory.readUInt16LE(at + field));
    const extra = at + 46 + nameBytes;
    const wide = wideFields(directory.subarray(extra, extra + extraBytes));
    const [size, , header] = [24, 20, 42]
      .map((field) => directory.readUInt32LE(at + field))
      .map((value) => (value === overflow ? (wide.shift() ?? file.size) : value));
    const local = file.bytes(header, 30);
    const position = header + 30 + local.readUInt16LE(26) + local.readUInt16LE(28);
    entries.set(directory.toString('utf8', at + 46, extra), { position, length: size });
    at = extra + extraBytes + commentBytes;
  }
  return entries;
}

/** Zip64's values for the fields that overflowed, in their order. */
function wideFields(extra: Buffer): number[] {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) !== 1) continue;
    return Array.from({ length: extra.readUInt16LE(at + 2) >> 3 }, (_, i) =>
      Number(extra.readBigUInt64LE(at + 4 + 8 * i)),
    );
  }
  return [];
}
