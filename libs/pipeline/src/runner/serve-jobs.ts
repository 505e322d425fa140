import { setTimeout } from 'node:timers/promises';
import { messageOf } from '#errors';
import { type Store, StoreError } from '#store';
import { activeJobs, sweepDeleted } from '../jobs/active.js';
import { failJob } from '../jobs/control.js';
import { type OpenGenerator, Runner } from './runner.js';

export interface ServeOptions {
  openGenerator: OpenGenerator;
  signal: AbortSignal;
  /** Hears of each fault. One in the store is waited out; any other fails its job. */
  onError?: (error: unknown, job?: string) => void;
}

const idleMilliseconds = 200;

/** The highest priority, and then the smallest input: a small job passes a large one, and models are not swapped to and fro. */
async function mostUrgent(store: Store): Promise<string | undefined> {
  const jobs = await activeJobs(store);
  return jobs.sort((a, b) => b.priority - a.priority || a.input.bytes - b.input.bytes)[0]?.id;
}

/** Runs every active job of a store in this process, and those submitted later, until `signal` aborts. */
export async function serveJobs(store: Store, { openGenerator, signal, onError }: ServeOptions): Promise<void> {
  const runner = new Runner(store, openGenerator);

  async function serve(id: string): Promise<boolean> {
    try {
      return await runner.runBatch(id, { signal }, async () => (await mostUrgent(store)) !== id);
    } catch (error) {
      if (signal.aborted || error instanceof StoreError) throw error;
      onError?.(error, id);
      await failJob(store, id, messageOf(error));
      // The fault may be the model's, so the next job gets a fresh one.
      await runner.unload();
      return true;
    }
  }

  await sweepDeleted(store).catch((error: unknown) => onError?.(error));
  while (!signal.aborted) {
    try {
      const id = await mostUrgent(store);
      if (id !== undefined && (await serve(id))) continue;
    } catch (error) {
      if (!signal.aborted) onError?.(error);
    }
    await setTimeout(idleMilliseconds);
  }
  await runner.unload();
}
