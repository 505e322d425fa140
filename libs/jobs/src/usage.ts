import { jobIdSchema } from '#schemas';
import type { Store } from '#store';
import { findReadableJob, jobFolder } from './storage/stored-job.js';

export interface JobUsage {
  id: string;
  /** `unreadable` is damaged, of a later version, or still being submitted. */
  state: 'ended' | 'corrected' | 'unfinished' | 'unreadable';
  bytes: number;
  /** When its newest object was written, in milliseconds since 1970. */
  changed: number;
  /** The digests of its models and adapters. */
  digests: string[];
}

/** Each job is read when it is asked for, so a caller that acts on it at once acts on its present state. */
export async function* jobUsage(store: Store): AsyncGenerator<JobUsage> {
  for (const id of await store.names('jobs')) {
    if (!jobIdSchema.safeParse(id).success) continue;
    const size = { id, bytes: 0, changed: 0 };
    for await (const object of store.list(jobFolder(id))) {
      size.bytes += object.size;
      size.changed = Math.max(size.changed, object.modified);
    }
    const stored = await findReadableJob(store, id);
    if (!stored) {
      yield { ...size, state: 'unreadable', digests: [] };
      continue;
    }
    const parts = stored.job.settings.models.flatMap(({ pinned }) => [pinned, pinned.adapter ?? []].flat());
    const hasEnded = stored.job.halted || (await stored.report().exists());
    const isCorrected = (await store.names(stored.correctionFolder)).length > 0;
    const state = hasEnded ? (isCorrected ? 'corrected' : 'ended') : 'unfinished';
    yield { ...size, state, digests: parts.map(({ digest }) => digest) };
  }
}
