import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '#errors';
import { cacheFolder, writeWhole } from '#store';
import { changedSincePinned, type Contents, digestOf, type Origin } from './contents.js';

/** File systems keep coarse times, so a file this fresh could change again and keep its change time. */
const settleMilliseconds = 2000;

export function folderOrigin(folder: string, contents: Contents): Origin {
  async function pin(): Promise<string> {
    if (!existsSync(folder)) throw new InputError(`There is no folder ${folder} on this machine.`);
    const names = contents.pick(await readdir(folder), folder);
    return digestOf(await Promise.all(names.map(async (name) => [name, await hashOf(join(folder, name))])));
  }
  return {
    pin,
    async fetch(digest, only) {
      if (!only && (await pin()) !== digest) throw changedSincePinned(folder);
      return folder;
    },
  };
}

/** Remembered by change time, which unlike the modification time no copying program can put back. */
async function hashOf(path: string): Promise<string> {
  const { size, ino, ctimeMs, mtimeMs } = await stat(path);
  const memo = join(cacheFolder(), 'hashes', digestOf([path, size, ino, ctimeMs, mtimeMs]));
  if (existsSync(memo)) return readFile(memo, 'utf8');
  const isSettled = Date.now() - ctimeMs > settleMilliseconds;
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  const hex = hash.digest('hex');
  if (isSettled) await writeWhole(memo, hex);
  return hex;
}
