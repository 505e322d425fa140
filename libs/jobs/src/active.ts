// `active/ID.REVISION` marks a job that may have work left, so that finding work costs nothing for each finished job.
import { Readable } from 'node:stream';
import type { Store } from '#store';
import { clearIfDeleted, findReadableJob, isDone, jobFolder, jobSlot } from './find.js';
import type { JobStore } from './kind.js';
import type { JobRecord } from './record.js';

export function markActive(store: Store, { id, revision }: JobRecord): Promise<void> {
  return store.put(`active/${id}.${revision}`, '');
}

const marksOf = async (store: Store, id: string) =>
  (await store.names('active')).filter((mark) => mark.startsWith(`${id}.`));

export const isMarkedActive = async (store: Store, { id }: JobRecord) => (await marksOf(store, id)).length > 0;

export async function dropMarks(store: Store, id: string, upTo = Infinity): Promise<void> {
  for (const mark of await marksOf(store, id))
    if (Number(mark.split('.')[1]) <= upTo) await store.delete(`active/${mark}`);
}

export function revise<J extends JobRecord>(job: J, change: Partial<J>): J {
  return { ...job, ...change, revision: job.revision + 1, updated: new Date().toISOString() };
}

/** The mark goes first: a crash in between leaves a stray mark, never a job that no service looks at. */
export async function saveJob<J extends JobRecord>(store: JobStore, job: J, attended = false): Promise<J> {
  if (!attended && !job.halted) await markActive(store, job);
  await jobSlot(store, job.id).write(job);
  if (job.halted) await dropMarks(store, job.id, job.revision);
  await clearIfDeleted(store, job.id);
  return job;
}

/** The lowest runs first: the highest priority, and then the smallest input. To BullMQ, 0 would pass them all. */
export const rankOf = ({ priority, input }: JobRecord): number =>
  1 + (10 - priority) * 2 ** 16 + Math.round(1024 * Math.log2(1 + input.bytes));

/** The jobs that have work left. Every change to a job gives it a new mark, so a record is read once for each mark. */
export class ActiveJobs {
  private known = new Map<string, JobRecord | undefined>();

  constructor(private readonly store: JobStore) {}

  /** By rank and then by age. It drops the marks of the jobs that it finds to have ended. */
  async list(): Promise<JobRecord[]> {
    const marks = await this.store.names('active');
    const known = (this.known = new Map(marks.map((mark) => [mark, this.known.get(mark)])));
    const read = async (mark: string) => void known.set(mark, await this.look(mark));
    await Readable.from(marks.filter((mark) => !known.get(mark))).forEach(read, { concurrency: 32 });
    const jobs = [...known.values()].filter((job) => job !== undefined).sort((a, b) => a.revision - b.revision);
    const latest = new Map(jobs.map((job) => [job.id, job]));
    return [...latest.values()].sort((a, b) => rankOf(a) - rankOf(b) || Date.parse(a.created) - Date.parse(b.created));
  }

  /** For a job that has no ready task: the next `list` looks whether it has ended. */
  forget(id: string): void {
    for (const [mark, job] of this.known) if (job?.id === id) this.known.delete(mark);
  }

  private async look(mark: string): Promise<JobRecord | undefined> {
    const { store } = this;
    const [id, revision] = mark.split('.');
    const job = await findReadableJob(store, id);
    // A mark that is ahead of its job's record belongs to a write that is still under way.
    if (job ? Number(revision) > job.revision : !(await clearIfDeleted(store, id))) return undefined;
    if (job && !job.halted && !(await isDone(store, job))) return job;
    await store.delete(`active/${mark}`);
    return undefined;
  }
}

export const activeJobs = (store: JobStore): Promise<JobRecord[]> => new ActiveJobs(store).list();

/** Removes what is left of deleted jobs when a late writer, or the deletion itself, was killed part-way. */
export async function sweepDeleted(store: Store): Promise<void> {
  const deleted = new Set(await store.names('deleted'));
  for (const id of await store.names('jobs')) if (deleted.has(id)) await store.deleteFolder(jobFolder(id));
}
