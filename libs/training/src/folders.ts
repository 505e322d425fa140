import { createReadStream } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { IncomingFile, type JobFile } from '#jobs';
import { cacheFolder, type Store, withDraft } from '#store';
import type { StoredFolder } from './objects.js';

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export async function storeFile(store: Store, key: string, name: string, read: () => Bytes): Promise<JobFile> {
  const file = new IncomingFile(name, read);
  await store.put(`${key}/${name}`, file.bytes());
  return file.describe();
}

export async function storeFolder(store: Store, key: string, path: string): Promise<StoredFolder> {
  const files: JobFile[] = [];
  for (const name of (await readdir(path)).sort())
    files.push(await storeFile(store, key, name, () => createReadStream(join(path, name), { highWaterMark: 1 << 20 })));
  return { key, files };
}

/** Ends in an error if the bytes are not those that were stored. */
export async function* readStored(store: Store, key: string, { name, digest }: JobFile): AsyncIterable<Uint8Array> {
  const stream = await store.stream(`${key}/${name}`);
  const file = new IncomingFile(name, () => stream ?? []);
  yield* file.bytes();
  if ((await file.describe()).digest === digest) return;
  // Not an InputError, since a second run of a task finds these files gone once the first has finished.
  throw new Error(
    `${key}/${name} in ${store.location} is ${stream ? 'damaged' : 'missing'}. Delete the job and train again.`,
  );
}

export async function fetchFolder(store: Store, { key, files }: StoredFolder, path: string): Promise<string> {
  await mkdir(path, { recursive: true });
  for (const file of files) await writeFile(join(path, file.name), readStored(store, key, file));
  return path;
}

/** In the cache, since a temporary folder is often too small for a model. */
export function inScratchFolder<T>(work: (path: string) => Promise<T>): Promise<T> {
  return withDraft(join(cacheFolder(), 'training'), async (path) => {
    await mkdir(path);
    return work(path);
  });
}
