import { findReadableJob, isDone, jobFolder } from './find.js';
import type { JobStore } from './kind.js';
import { jobIdSchema } from './record.js';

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
export async function* jobUsage(store: JobStore): AsyncGenerator<JobUsage> {
  for (const id of await store.names('jobs')) {
    if (!jobIdSchema.safeParse(id).success) continue;
    const size = { id, bytes: 0, changed: 0 };
    for await (const object of store.list(jobFolder(id))) {
      size.bytes += object.size;
      size.changed = Math.max(size.changed, object.modified);
    }
    const job = await findReadableJob(store, id);
    if (!job) {
      yield { ...size, state: 'unreadable', digests: [] };
      continue;
    }
    const { digests, isCorrected } = await store.kinds[job.kind].holdings(store, job);
    const hasEnded = job.halted || (await isDone(store, job));
    yield { ...size, state: hasEnded ? (isCorrected ? 'corrected' : 'ended') : 'unfinished', digests };
  }
}
