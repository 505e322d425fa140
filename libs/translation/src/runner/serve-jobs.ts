import { setTimeout } from 'node:timers/promises';
import { messageOf, StoreError } from '#errors';
import type { Job } from '#schemas';
import type { Store } from '#store';
import { activeJobs, failJob, findJob, sweepDeleted } from '#jobs';
import { runTask } from '../tasks/run.js';
import type { OpenGenerator } from './loaded-model.js';
import { Runner } from './runner.js';

export interface ServeOptions {
  openGenerator: OpenGenerator;
  signal: AbortSignal;
  /** Hears of each fault. One in the store is waited out; any other fails its job. */
  onError?: (error: unknown, job?: string) => void;
}

const idleMilliseconds = 200;

/** A small job passes a large one, and models are not swapped to and fro. */
const byUrgency = (a: Job, b: Job) => b.priority - a.priority || a.input.bytes - b.input.bytes;

/** Runs every active job of a store in this process, and those submitted later, until `signal` aborts. */
export async function serveJobs(store: Store, { openGenerator, signal, onError }: ServeOptions): Promise<void> {
  const runner = new Runner(store, openGenerator);
  const planning = new Map<string, { job: Job; ended: Promise<void> }>();

  async function fail(id: string, error: unknown): Promise<void> {
    if (signal.aborted || error instanceof StoreError) throw error;
    onError?.(error, id);
    await failJob(store, id, messageOf(error));
  }
  function waitOut(error: unknown): void {
    if (!signal.aborted) onError?.(error);
  }

  /** Plans run beside all else, and one waits only for those of more urgent jobs. */
  function startPlan(job: Job): void {
    if (planning.has(job.id) || [...planning.values()].some((other) => byUrgency(other.job, job) <= 0)) return;
    const ended = runTask(store, { stage: 'plan', job: job.id }, { signal })
      .catch((error: unknown) => fail(job.id, error))
      .then(() => {}, waitOut)
      .finally(() => planning.delete(job.id));
    planning.set(job.id, { job, ended });
  }

  /** The most urgent job that is planned, unless a more urgent one is planned within a moment. */
  async function choose(): Promise<string | undefined> {
    const isPlanned = async ({ id }: Job) => (await findJob(store, id))?.plan !== undefined;
    for (const job of (await activeJobs(store)).sort(byUrgency)) {
      if (await isPlanned(job)) return job.id;
      if (planning.has(job.id)) continue;
      startPlan(job);
      if (!planning.has(job.id)) continue;
      await Promise.race([planning.get(job.id)!.ended, setTimeout(idleMilliseconds)]);
      if (await isPlanned(job)) return job.id;
    }
    return undefined;
  }

  async function serve(id: string): Promise<boolean> {
    try {
      return await runner.runBatch(id, { signal }, async () => (await choose()) !== id);
    } catch (error) {
      await fail(id, error);
      // The fault may be the model's, so the next job gets a fresh one.
      await runner.unload();
      return true;
    }
  }

  await sweepDeleted(store).catch(waitOut);
  while (!signal.aborted) {
    try {
      const id = await choose();
      if (id !== undefined && (await serve(id))) continue;
    } catch (error) {
      waitOut(error);
    }
    await setTimeout(idleMilliseconds);
  }
  await Promise.all([...planning.values()].map(({ ended }) => ended));
  await runner.unload();
}
