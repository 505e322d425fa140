// A command that runs its own job renews a lease on it. No service takes such a job up, so it is interrupted when the
// lease runs out.
import { z } from 'zod';
import { isMarkedActive } from './active.js';
import { clearIfDeleted, isDone, jobFolder } from './find.js';
import type { JobStore } from './kind.js';
import type { JobRecord } from './record.js';
import { Slot, unlessDamaged } from './slot.js';

const renewalMilliseconds = 5000;
/** How long a process that is killed, or busy loading a model, still counts as running its job. */
const leaseMilliseconds = 60_000;

/** Until when, in milliseconds since 1970, the job counts as run by its submitter. */
const leaseSchema = z.object({ until: z.number() });
const leaseOf = (store: JobStore, { id }: JobRecord) =>
  new Slot(store, `${jobFolder(id)}/attendance.json`, leaseSchema);

/** Runs `work`, which finishes the job, and has the store say meanwhile that a process is at it. */
export async function holdingLease<T>(store: JobStore, job: JobRecord, work: () => Promise<T>): Promise<T> {
  if (await isDone(store, job)) return work();
  const slot = leaseOf(store, job);
  let writes = Promise.resolve<unknown>(undefined);
  // One at a time, so that the last stands. It shapes only the status, so a fault in it must not stop the work.
  const record = (change: () => Promise<void>) =>
    (writes = writes
      .then(change)
      .then(() => clearIfDeleted(store, job.id))
      .catch(() => {}));
  const renew = () => record(() => slot.write({ until: Date.now() + leaseMilliseconds }));
  await renew();
  const timer = setInterval(() => void renew(), renewalMilliseconds);
  try {
    const result = await work().finally(() => clearInterval(timer));
    await record(() => store.delete(slot.key));
    return result;
  } catch (error) {
    await record(() => slot.write({ until: 0 }));
    throw error;
  }
}

const leaseEnd = async (store: JobStore, job: JobRecord) =>
  (await leaseOf(store, job).find().catch(unlessDamaged))?.until;

export const isLeased = async (store: JobStore, job: JobRecord) => ((await leaseEnd(store, job)) ?? 0) > Date.now();

/** Whether the job is unfinished, and neither a process of its own nor a service is to go on with it. */
export async function isInterrupted(store: JobStore, job: JobRecord): Promise<boolean> {
  // A submitter takes its lease a moment after it has stored the job.
  const until = (await leaseEnd(store, job)) ?? Date.parse(job.updated) + leaseMilliseconds;
  if (until > Date.now() || (await isMarkedActive(store, job))) return false;
  // Read last, since a service drops the mark of a job that it has just finished.
  return !(await isDone(store, job));
}
