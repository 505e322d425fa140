import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { writeWhole } from '#store';

// Small files of the cache start with a SHA-256 of their name and content, so that a damaged one reads as missing.

const digestBytes = 32;
const digestOf = (path: string, bytes: Uint8Array) =>
  createHash('sha256').update(basename(path)).update(bytes).digest();

export function writeChecked(path: string, content: Uint8Array | string): Promise<void> {
  const bytes = Buffer.from(content);
  return writeWhole(path, Buffer.concat([digestOf(path, bytes), bytes]));
}

export async function readChecked(path: string): Promise<Buffer | undefined> {
  const file = await readFile(path).catch(() => Buffer.alloc(0));
  const bytes = file.subarray(digestBytes);
  return digestOf(path, bytes).equals(file.subarray(0, digestBytes)) ? bytes : undefined;
}
