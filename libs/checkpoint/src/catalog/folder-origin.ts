import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '#errors';
import { digestOf, hashFile } from '../integrity/file-hash.js';
import { changedSincePinned, type Contents, type Origin } from './contents.js';

export function folderOrigin(folder: string, contents: Contents): Origin {
  async function pin(): Promise<string> {
    if (!existsSync(folder)) throw new InputError(`There is no folder ${folder} on this machine.`);
    const names = await contents.pick(await readdir(folder), folder, (name) => readFile(join(folder, name)));
    return digestOf(await Promise.all(names.map(async (name) => [name, await hashFile(join(folder, name))])));
  }
  return {
    pin,
    async fetch(digest, only) {
      if (!only && (await pin()) !== digest) throw changedSincePinned(folder);
      return folder;
    },
  };
}
