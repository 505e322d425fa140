import { createHash, type Hash } from 'node:crypto';
import { createReadStream, existsSync, type Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheFolder } from '#store';
import { readChecked, writeChecked } from './checked-file.js';

/** File systems keep coarse times, so a file this fresh could change again and keep its change time. */
const settleMilliseconds = 2000;

export const isSettled = ({ ctimeMs }: Stats): boolean => Date.now() - ctimeMs > settleMilliseconds;

export const digestOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** Differs once a file is written to. Unlike the modification time, no copying program can put the change time back. */
export const stampOf = ({ size, ino, ctimeMs, mtimeMs }: Stats): string => [size, ino, ctimeMs, mtimeMs].join();

/** Starts a hash of the same kind as another: SHA-256, or Git's SHA-1 of a blob, which the hub gives for small files. */
export const hashLike = (other: string | undefined, size: number): Hash =>
  other?.length === 40 ? createHash('sha1').update(`blob ${size}\0`) : createHash('sha256');

/** A file's hash, which is remembered until its stamp changes. */
export async function hashFile(path: string, like?: string): Promise<string> {
  const stats = await stat(path);
  const memo = join(cacheFolder(), 'hashes', digestOf([path, stampOf(stats), like?.length === 40]));
  const known = await readChecked(memo);
  if (known) return known.toString();
  const mayRemember = isSettled(stats);
  const hash = hashLike(like, stats.size);
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  const hex = hash.digest('hex');
  // A cache that cannot be written only costs the time to hash again.
  if (mayRemember) await writeChecked(memo, hex).catch(() => {});
  return hex;
}

export async function hasHash(path: string, hash: string | null | undefined): Promise<boolean> {
  return Boolean(hash) && existsSync(path) && (await hashFile(path, hash!)) === hash;
}

/** The hash of each file of a folder. It is null for a file that is not there yet and whose hash is unknown. */
export type FileHashes = Record<string, string | null>;

export async function readHashes(path: string): Promise<FileHashes | undefined> {
  const bytes = await readChecked(path);
  return bytes && (JSON.parse(bytes.toString()) as FileHashes);
}

/** Whether the folder's files, or those among `only`, have their hashes. */
export async function matchesHashes(folder: string, hashes?: FileHashes, only?: string[]): Promise<boolean> {
  for (const [name, hash] of Object.entries(hashes ?? {}))
    if ((!only || only.includes(name)) && !(await hasHash(join(folder, name), hash))) return false;
  return hashes !== undefined;
}
