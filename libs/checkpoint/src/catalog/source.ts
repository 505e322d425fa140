import { isAbsolute } from 'node:path';
import { isS3 } from '#store';
import type { Contents, Source } from './contents.js';

export const isOnHub = (id: string): boolean => !isS3(id) && !isAbsolute(id);

/** `id` is as `locate` returns it. */
export async function sourceOf(id: string, contents: Contents): Promise<Source> {
  if (isOnHub(id)) return (await import('./hub-source.js')).hubSource(id, contents);
  if (isS3(id)) return (await import('./s3-source.js')).s3Source(id, contents);
  return (await import('./folder-source.js')).folderSource(id, contents);
}
