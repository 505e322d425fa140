import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '#errors';
import type { Manifest } from './schemas.js';
import { isS3 } from '#store';

const hubId = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

/** Turns what a user wrote into an absolute folder, an `s3://` prefix or a Hugging Face id. A folder wins over an id. */
export function locate(id: string): string {
  if (isS3(id)) return id;
  const found = existsSync(id) ? statSync(id) : undefined;
  if (found?.isDirectory()) return resolve(id);
  if (found) throw new InputError(`${id} is a file. Name the folder that holds the weights and their configuration.`);
  if (hubId.test(id)) return id;
  throw new InputError(`There is no folder ${id}, and it is not a Hugging Face id such as google-t5/t5-small.`);
}

/** A manifest's folders are relative to the manifest. They need not exist until the model is used. */
export function withFullPaths(manifest: Manifest, base: string): Manifest {
  const full = (id: string) => {
    const isRemote = isS3(id) || (hubId.test(id) && !existsSync(resolve(base, id)));
    return isRemote ? id : resolve(base, id);
  };
  return { ...manifest, id: full(manifest.id), ...(manifest.adapter && { adapter: full(manifest.adapter) }) };
}
