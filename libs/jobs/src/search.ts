import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { findReadableJob } from './find.js';
import type { JobStore } from './kind.js';

/** Each job's searchable text. It never changes, so only the first search reads the records. */
const known = new WeakMap<JobStore, Map<string, string>>();

/** `assur` finds `Aššur`, since few keyboards have those letters. */
const fold = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u02be\u02bf\u2019']/g, '')
    .toLowerCase();

/** Those of the jobs that have every word of `search` in their id, their name or their input's name. */
export async function searchJobs(store: JobStore, ids: string[], search: string): Promise<string[]> {
  const texts = known.get(store) ?? new Map<string, string>();
  known.set(store, texts);
  async function read(id: string): Promise<void> {
    const job = await findReadableJob(store, id);
    if (job) texts.set(id, fold(`${job.name} ${basename(job.input.name)}`));
  }
  await Readable.from(ids.filter((id) => !texts.has(id))).forEach(read, { concurrency: 32 });
  const words = fold(search).split(/\s+/);
  // A number or a short word would match many ids by chance.
  const isIn = (id: string, word: string) => texts.get(id)?.includes(word) || (word.length >= 4 && id.startsWith(word));
  return ids.filter((id) => words.every((word) => isIn(id, word)));
}
