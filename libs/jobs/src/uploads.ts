// Files that wait to become jobs. A job keeps its own copy, so every upload expires, used or not.
import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { InputError } from '#errors';
import type { Store } from '#store';
import { Slot } from './slot.js';
import { checkCopy, IncomingFile } from './incoming-file.js';

/** The time of the upload, by which it expires, and a random part. */
export const uploadIdSchema = z.string().regex(/^\d{13}-[\da-f]{32}$/, 'expected the id that POST /v1/files gave');

export const uploadSchema = z.object({
  id: uploadIdSchema,
  name: z.string(),
  bytes: z.int(),
  expires: z.iso.datetime(),
});

export type Upload = z.output<typeof uploadSchema>;

const recordSchema = uploadSchema.extend({ digest: z.string().optional() });

const lifeMilliseconds = 24 * 3600 * 1000;

const folderOf = (id: string) => `uploads/${id}`;
const slotOf = (store: Store, id: string) =>
  new Slot(store, `${folderOf(id)}/file.json`, recordSchema, 'Send the file again.');
const expiryOf = (id: string) => Number.parseInt(id) + lifeMilliseconds;

/** A name is only a label that gives the format: it loses its folders and what would steer a terminal. */
function labelOf(name = ''): string {
  const label = name.split(/[/\\]/).at(-1)!;
  const printable = label.replace(/\p{Cc}/gu, '').trim();
  return printable.slice(-200) || 'input';
}

export async function saveUpload(
  store: Store,
  given: string | undefined,
  body: AsyncIterable<Uint8Array>,
  maxBytes: number,
) {
  const id = `${Date.now()}-${randomBytes(16).toString('hex')}`;
  const file = new IncomingFile(labelOf(given), () => body, maxBytes);
  try {
    await store.put(`${folderOf(id)}/content`, file.bytes());
    const { name, bytes, digest } = await file.describe();
    const upload: Upload = { id, name, bytes, expires: new Date(expiryOf(id)).toISOString() };
    await slotOf(store, id).write({ ...upload, digest });
    return upload;
  } catch (error) {
    // What cannot be removed now expires later.
    void deleteUpload(store, id).catch(() => {});
    throw error;
  }
}

/** The upload as `#corpus` opens it. `check` reads it through first, as a job needs and a preview does not. */
export async function openUpload(store: Store, id: string, check = true) {
  const upload = expiryOf(uploadIdSchema.parse(id)) > Date.now() ? await slotOf(store, id).find() : undefined;
  if (!upload) throw new InputError(`There is no upload ${id}. Uploads last a day: send the file again.`);
  const { name, digest } = upload;
  if (check && digest) await checkCopy(store, `${folderOf(id)}/content`, { name, digest });
  return { path: `${store.location}/${folderOf(id)}/content`, name };
}

export function deleteUpload(store: Store, id: string): Promise<void> {
  return store.deleteFolder(folderOf(uploadIdSchema.parse(id)));
}

export async function sweepUploads(store: Store): Promise<void> {
  // KARUM_STORE may name a folder whose `uploads` has a user's own files too.
  const ids = (await store.names('uploads')).filter((name) => uploadIdSchema.safeParse(name).success);
  for (const id of ids) if (expiryOf(id) <= Date.now()) await store.deleteFolder(folderOf(id));
}
