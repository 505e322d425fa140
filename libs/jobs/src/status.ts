import { Readable } from 'node:stream';
import { messageOf, StoreError } from '#errors';
import { getJob, jobSlot } from './find.js';
import { indexedJobs, removeFromIndex } from './job-index.js';
import type { JobStore } from './kind.js';
import { isInterrupted } from './lease.js';
import type { BaseStatus, JobRecord } from './record.js';

/** The one place that gives a job's state. `phase` is how far its kind says that it has come. */
async function stateOf(
  store: JobStore,
  job: JobRecord,
  phase: BaseStatus['state'],
  isActive?: boolean,
): Promise<BaseStatus['state']> {
  if (phase === 'done') return phase;
  return job.halted?.state ?? (!isActive && (await isInterrupted(store, job)) ? 'interrupted' : phase);
}

export const isUnderWay = ({ state }: Pick<BaseStatus, 'state'>): boolean =>
  state === 'planning' || state === 'running';

/** `isActive` spares some requests where the caller has seen the job's mark. */
async function statusOf<Details extends object>(
  store: JobStore<Details>,
  job: JobRecord,
  isActive?: boolean,
): Promise<BaseStatus & Details> {
  const { id, kind, name, priority, created, halted } = job;
  const { phase, details } = await store.kinds[kind].describe(store, job, !isActive);
  const state = await stateOf(store, job, phase, isActive);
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
export async function listJobs<Details extends object>(store: JobStore<Details>, { offset = 0, limit = 50 } = {}) {
  const [ids, marks] = await Promise.all([indexedJobs(store), store.names('active')]);
  const active = new Set(marks.map((mark) => mark.split('.')[0]));
  const page = {
    total: ids.length,
    jobs: [] as (BaseStatus & Details)[],
    damaged: [] as { id: string; error: string }[],
  };
  async function read(id: string) {
    try {
      const job = await jobSlot(store, id).find();
      if (job) return await statusOf(store, job, active.has(id));
      page.total--;
      await removeFromIndex(store, id).catch(() => {});
    } catch (error) {
      if (error instanceof StoreError) throw error;
      page.damaged.push({ id, error: messageOf(error) });
    }
    return [];
  }
  page.jobs = (
    await Readable.from(ids.slice(offset, offset + limit))
      .map(read, { concurrency: 32 })
      .toArray()
  ).flat();
  return page;
}
