import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { cacheFolder } from '#store';
import { writeChecked } from '../integrity/checked-file.js';
import { digestOf, type FileHashes, hasHash, hashFile, matchesHashes, readHashes } from '../integrity/file-hash.js';
import type { Contents } from './contents.js';

export interface RemoteFile {
  name: string;
  /** If the remote side knows it. */
  hash?: string;
  /** Makes the file appear at a path, whole or not at all. */
  saveAs(path: string): Promise<void>;
}

interface Mirror {
  /** Names the remote content, wherever its copy lies. */
  key: string[];
  folder: string;
  contents: Contents;
  only?: string[];
  /** The files that make the content. */
  list(): Promise<RemoteFile[]>;
}

/** Downloads what a local copy lacks or has damaged. A sound copy that was listed once costs no request. */
export async function mirror({ key, folder, contents, only, ...remote }: Mirror): Promise<string> {
  const record = join(cacheFolder(), 'listings', digestOf(key));
  const recorded = await readHashes(record);
  if (await matchesHashes(folder, recorded, only)) return folder;
  let files: RemoteFile[];
  try {
    files = await remote.list();
  } catch (error) {
    if (!recorded && (await looksSound(folder, contents))) return folder;
    throw error;
  }
  const hashes: FileHashes = {};
  for (const file of files) {
    const path = join(folder, file.name);
    hashes[file.name] = file.hash ?? recorded?.[file.name] ?? null;
    if ((only && !only.includes(file.name)) || (await hasHash(path, hashes[file.name]))) continue;
    await file.saveAs(path);
    hashes[file.name] = file.hash ?? (await hashFile(path));
  }
  await writeChecked(record, JSON.stringify(hashes));
  return folder;
}

/** For a copy that Python made, when no listing can be had. Its files are links to blobs that their hashes name. */
async function looksSound(folder: string, contents: Contents): Promise<boolean> {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  for (const path of names.map((name) => join(folder, name))) {
    if (!existsSync(path)) return false;
    const blob = basename(realpathSync(path));
    if (/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(blob) && !(await hasHash(path, blob))) return false;
  }
  return contents.isComplete(names, folder);
}
