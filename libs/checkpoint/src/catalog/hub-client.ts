import type { ListFileEntry } from '@huggingface/hub';
import { InputError, messageOf } from '#errors';
import { hashLike } from '../integrity/file-hash.js';
import { hubFetch } from './hub-fetch.js';
import { hubUrl, isOffline } from './hub-settings.js';

/** Loaded on demand, since a model in the cache needs none of it. */
const library = () => import('@huggingface/hub');

function access(id: string, request: 'ETAG' | 'DOWNLOAD' = 'ETAG') {
  if (isOffline()) {
    throw new InputError(
      `${id} is not in the cache whole and undamaged, and HF_HUB_OFFLINE is set. Unset it to download the model.`,
    );
  }
  return { hubUrl: hubUrl(), fetch: hubFetch(request) };
}

async function explained(error: unknown, id: string): Promise<unknown> {
  if (error instanceof InputError) return error;
  const { HubApiError } = await library();
  if (error instanceof HubApiError && [401, 403, 404].includes(error.statusCode)) {
    return new InputError(
      `${id} is no manifest or folder, and Hugging Face does not offer it at that revision (HTTP ${error.statusCode}). ` +
        `Check the name against "karum models list"; for a private or gated model, set HF_TOKEN.`,
    );
  }
  const cause = messageOf((error instanceof Error && error.cause) || error);
  return new Error(`Could not get ${id} from Hugging Face: ${cause}. Check the connection and try again.`);
}

export async function latestCommit(id: string, revision: string): Promise<string> {
  try {
    const { modelInfo } = await library();
    return (await modelInfo({ name: id, revision, additionalFields: ['sha'], ...access(id) })).sha;
  } catch (error) {
    throw await explained(error, id);
  }
}

export async function filesAt(id: string, commit: string): Promise<ListFileEntry[]> {
  try {
    const { listFiles } = await library();
    const files = [];
    for await (const entry of listFiles({ repo: id, revision: commit, ...access(id) })) files.push(entry);
    return files.filter(({ type }) => type === 'file');
  } catch (error) {
    throw await explained(error, id);
  }
}

/** A file's bytes. It throws at their end if they do not have the hash that the listing gave. */
export async function* bodyOf(id: string, commit: string, file: ListFileEntry): AsyncIterable<Uint8Array> {
  try {
    // The library's downloadFile first probes for headers that some mirrors leave out.
    const hub = access(id, 'DOWNLOAD');
    const url = `${hub.hubUrl}/${id}/resolve/${commit}/${encodeURIComponent(file.path)}`;
    const response = await hub.fetch(url);
    if (!response.ok)
      throw new (await library()).HubApiError(url, response.status, undefined, `HTTP ${response.status}`);
    const hash = hashLike(hashOf(file), file.size);
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      hash.update(chunk);
      yield chunk;
    }
    if (hash.digest('hex') !== hashOf(file)) throw new Error(`${file.path} arrived damaged`);
  } catch (error) {
    throw await explained(error, id);
  }
}

export const hashOf = (file: ListFileEntry): string => (file.lfs ?? file).oid!;
