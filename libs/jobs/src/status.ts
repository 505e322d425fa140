import { Readable } from 'node:stream';
import { messageOf, StoreError } from '#errors';
import { getJob, jobSlot } from './find.js';
import { indexedJobs, removeFromIndex } from './job-index.js';
import type { JobStore } from './kind.js';
import { isInterrupted } from './lease.js';
import type { BaseStatus, JobRecord } from './record.js';
import { searchJobs } from './search.js';

export const isUnderWay = ({ state }: Pick<BaseStatus, 'state'>): boolean =>
  state === 'planning' || state === 'running';

/** The one place that gives a job's state. `isActive` spares some requests where the caller has seen the job's mark. */
async function statusOf<Details extends object>(
  store: JobStore<Details>,
  job: JobRecord,
  isActive?: boolean,
): Promise<BaseStatus & Details> {
  const { id, kind, name, priority, created, halted } = job;
  const { phase, details } = await store.kinds[kind].describe(store, job, !isActive);
  let state: BaseStatus['state'] = phase;
  if (phase !== 'done')
    state = halted?.state ?? (!isActive && (await isInterrupted(store, job)) ? 'interrupted' : phase);
  const pace = state === phase || { rate: undefined, secondsLeft: undefined };
  return Object.assign({ id, kind, name, state, error: halted?.error, priority, created }, details, pace);
}

export async function jobStatus<Details extends object>(store: JobStore<Details>, id: string) {
  return statusOf(store, await getJob(store, id));
}

/** The report of a job that has ended, or an error that says why it has none. */
export function reportOf<Report>({ id, report, state, error }: BaseStatus & { report?: Report }): Report {
  if (!report) throw new Error(state === 'failed' ? `Job ${id} failed: ${error}` : `Job ${id} was ${state}.`);
  return report;
}

/** A page of the jobs, newest first. Those whose status cannot be read are in `damaged`, with the reason. */
export async function listJobs<Details extends object>(
  store: JobStore<Details>,
  { offset = 0, limit = 50, search = '' } = {},
) {
  const [all, marks] = await Promise.all([indexedJobs(store), store.names('active')]);
  const ids = search.trim() ? await searchJobs(store, all, search.trim()) : all;
  const active = new Set(marks.map((mark) => mark.split('.')[0]));
  const damaged: { id: string; error: string }[] = [];
  let total = ids.length;
  async function read(id: string) {
    try {
      const job = await jobSlot(store, id).find();
      if (job) return await statusOf(store, job, active.has(id));
      total--;
      await removeFromIndex(store, id).catch(() => {});
    } catch (error) {
      if (error instanceof StoreError) throw error;
      damaged.push({ id, error: messageOf(error) });
    }
    return [];
  }
  const page = Readable.from(ids.slice(offset, offset + limit)).map(read, { concurrency: 32 });
  const jobs: (BaseStatus & Details)[] = (await page.toArray()).flat();
  return { total, jobs, damaged };
}
