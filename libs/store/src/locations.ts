import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError } from '#errors';
import { FolderStore } from './folder.js';
import type { Store } from './store.js';

export const isS3 = (location: string): boolean => location.startsWith('s3://');

/** Where downloads and converted models are kept. All of it can be made again. */
export function cacheFolder(): string {
  const { KARUM_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(KARUM_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'karum'));
}

/** Where jobs are kept. It is not in the cache, which people empty, since it also holds their corrections. */
function defaultStore(): string {
  const { KARUM_STORE, XDG_DATA_HOME } = process.env;
  return KARUM_STORE || join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'karum');
}

/** Opens a folder or `s3://bucket/prefix`; by default, the store of jobs. */
export async function openStore(location = defaultStore()): Promise<Store> {
  if (!isS3(location)) return new FolderStore(resolve(location));
  const [bucket, ...prefix] = location.slice('s3://'.length).split('/');
  if (!bucket) throw new InputError(`${location} names no bucket: write s3://bucket/prefix`);
  const { S3Store } = await import('./s3.js');
  return new S3Store(location, bucket, prefix.filter(Boolean).join('/'));
}

/** The store and key of one file or `s3://bucket/key`. */
export async function openObject(location: string): Promise<{ store: Store; key: string }> {
  const cut = location.lastIndexOf('/') + 1;
  return { store: await openStore(location.slice(0, cut) || '.'), key: location.slice(cut) };
}
