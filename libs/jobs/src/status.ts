import { Readable } from 'node:stream';
import { findReadableJob, getJob } from './find.js';
import type { JobStore } from './kind.js';
import { isInterrupted } from './lease.js';
import type { BaseStatus, JobRecord } from './record.js';

/** The one place that gives a job's state. `phase` is how far its kind says that it has come. */
async function stateOf(store: JobStore, job: JobRecord, phase: BaseStatus['state']): Promise<BaseStatus['state']> {
  if (phase === 'done') return phase;
  return job.halted?.state ?? ((await isInterrupted(store, job)) ? 'interrupted' : phase);
}

export const isUnderWay = ({ state }: Pick<BaseStatus, 'state'>): boolean =>
  state === 'planning' || state === 'running';

async function statusOf<Details extends object>(
  store: JobStore<Details>,
  job: JobRecord,
): Promise<BaseStatus & Details> {
  const { id, kind, name, priority, created, halted } = job;
  const { phase, details } = await store.kinds[kind].describe(store, job);
  const state = await stateOf(store, job, phase);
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

/** A page of the jobs, newest first. A job whose record cannot be read is left out; `jobStatus` says why. */
export async function listJobs<Details extends object>(store: JobStore<Details>, { offset = 0, limit = 50 } = {}) {
  const find = (id: string) => findReadableJob(store, id);
  const found: (JobRecord | undefined)[] = await Readable.from(await store.names('jobs'))
    .map(find, { concurrency: 32 })
    .toArray();
  const jobs = found.filter((job) => job !== undefined).sort((a, b) => b.created.localeCompare(a.created));
  const page = jobs.slice(offset, offset + limit).map((job) => statusOf(store, job));
  return { total: jobs.length, jobs: await Promise.all(page) };
}
