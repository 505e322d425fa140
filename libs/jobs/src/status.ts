import { Readable } from 'node:stream';
import type { Job, JobStatus, Report } from '#schemas';
import type { Store } from '#store';
import { findReadableJob, openJob, type ShardName, type StoredJob } from './storage/stored-job.js';
import { rowsBefore, survey, type Survey, unreduced } from './storage/survey.js';
import { isInterrupted } from './attendance.js';

/** Time follows the bytes of the sources far better than their number. */
export interface Work {
  segments: number;
  bytes: number;
}

export function workOf(stored: StoredJob, shards: ShardName[]): Work {
  const work = { segments: 0, bytes: 0 };
  for (const { window, shard } of shards) {
    work.segments += stored.windows[window].shards[shard].segments;
    work.bytes += stored.windows[window].shards[shard].bytes;
  }
  return work;
}

export const allShards = (stored: StoredJob): ShardName[] =>
  stored.windows.flatMap((_, window) => stored.shardsOf(window));

/** A model's pace over its last shards, from the time at which the earliest of them was stored. */
async function paceOf(stored: StoredJob, model: number, done: ShardName[], left: Work) {
  if (left.segments === 0) return { rate: 0, secondsLeft: 0 };
  for (let back = Math.min(done.length - 1, 128); back > 0; back >>= 1) {
    const since = (await stored.store.head(stored.pool(done.at(-back - 1)!, model).key))?.modified ?? 0;
    // A pool from before the job was resumed would count the pause as work. S3 gives times in whole seconds.
    if (since + 1000 < Date.parse(stored.job.updated)) continue;
    const seconds = Math.max(Date.now() - since, 1) / 1000;
    const { segments, bytes } = workOf(stored, done.slice(-back));
    return { rate: segments / seconds, secondsLeft: (left.bytes / bytes) * seconds };
  }
  return undefined;
}

async function generation(stored: StoredJob, { hasPool }: Survey, isUnderWay: boolean) {
  const shards = allShards(stored);
  const models = stored.job.settings.models.map(async ({ pinned }, model) => {
    const done = shards.filter((shard) => hasPool(shard, model));
    const left = workOf(
      stored,
      shards.filter((shard) => !hasPool(shard, model)),
    );
    const { segments } = workOf(stored, done);
    const count = { model: pinned.name, done: segments, total: segments + left.segments };
    return { count, pace: isUnderWay ? await paceOf(stored, model, done, left) : undefined };
  });
  const all = await Promise.all(models);
  const paces = all.flatMap(({ pace }) => pace ?? []);
  const rate = paces.reduce((sum, pace) => sum + pace.rate, 0);
  return {
    generated: all.map(({ count }) => count),
    rate: rate || undefined,
    secondsLeft: rate && paces.length === all.length ? Math.max(...paces.map((p) => p.secondsLeft)) : undefined,
  };
}

/** Tasks run in the order of their windows, so results past the first few open ones are too rare to look for. */
const windowsLookedAt = 4;

async function progressOf(stored: StoredJob, found: Survey, isUnderWay: boolean) {
  const { open } = found;
  const near = await Promise.all(open.slice(0, windowsLookedAt).map((window) => unreduced(stored, window)));
  const far = open.slice(windowsLookedAt).map((window) => stored.shardsOf(window));
  const { segments } = workOf(stored, allShards(stored));
  return {
    ...(await generation(stored, found, isUnderWay)),
    reduced: { done: segments - workOf(stored, [...near, ...far].flat()).segments, total: segments },
    rows: { done: rowsBefore(stored, open[0]), total: rowsBefore(stored) },
  };
}

const complete: Survey = { open: [], hasPool: () => true, isPooled: () => true };

async function unfinishedState(stored: StoredJob): Promise<JobStatus['state']> {
  if (stored.job.halted) return stored.job.halted.state;
  if (await isInterrupted(stored)) return 'cancelled';
  return stored.plan ? 'running' : 'planning';
}

async function statusOf(stored: StoredJob): Promise<JobStatus> {
  const { id, name, priority, created, settings, utility, halted } = stored.job;
  const report = await stored.report().find();
  const state = report ? 'done' : await unfinishedState(stored);
  const found = report || !stored.plan ? complete : await survey(stored);
  const progress = await progressOf(stored, found, state === 'running');
  return { id, name, state, error: halted?.error, priority, created, ...progress, utility, settings, report };
}

export async function jobStatus(store: Store, id: string): Promise<JobStatus> {
  return statusOf(await openJob(store, id));
}

/** The report of a job that has ended, or an error that says why it has none. */
export function reportOf({ id, report, state, error }: JobStatus): Report {
  if (!report) throw new Error(state === 'failed' ? `Job ${id} failed: ${error}` : `Job ${id} was cancelled.`);
  return report;
}

/** The job's record alone, which is cheaper than its status. */
export async function getJob(store: Store, id: string): Promise<Job> {
  return (await openJob(store, id)).job;
}

/** A page of the jobs, newest first. A job whose record cannot be read is left out; `jobStatus` says why. */
export async function listJobs(store: Store, { offset = 0, limit = 50 } = {}) {
  const find = (id: string) => findReadableJob(store, id);
  const found: (StoredJob | undefined)[] = await Readable.from(await store.names('jobs'))
    .map(find, { concurrency: 32 })
    .toArray();
  const jobs = found.filter((stored) => stored !== undefined);
  jobs.sort((a, b) => b.job.created.localeCompare(a.job.created));
  return { total: jobs.length, jobs: await Promise.all(jobs.slice(offset, offset + limit).map(statusOf)) };
}
