import { isAbsolute } from 'node:path';
import { isS3 } from '#store';
import type { Contents, Origin } from './contents.js';

export const isOnHub = (id: string): boolean => !isS3(id) && !isAbsolute(id);

/** `id` is as `locate` returns it. */
export async function originOf(id: string, contents: Contents): Promise<Origin> {
  if (isOnHub(id)) return (await import('./hub-origin.js')).hubOrigin(id, contents);
  if (isS3(id)) return (await import('./s3-origin.js')).s3Origin(id, contents);
  return (await import('./folder-origin.js')).folderOrigin(id, contents);
}
