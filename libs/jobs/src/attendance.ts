// No service takes up a job that its submitter runs, so when that process is gone the job has stopped.
import { clearIfDeleted, type StoredJob } from './storage/stored-job.js';
import { isMarkedActive } from './active.js';

const renewalMilliseconds = 5000;
/** How long a process that is killed, or busy loading a model, still counts as running its job. */
const leaseMilliseconds = 60_000;

/** Runs `work`, which finishes the job, and has the store say meanwhile that a process is at it. */
export async function attending<T>(stored: StoredJob, work: () => Promise<T>): Promise<T> {
  if (await stored.report().exists()) return work();
  const slot = stored.attendance();
  let writes = Promise.resolve<unknown>(undefined);
  // One at a time, so that the last stands. It shapes only the status, so a fault in it must not stop the work.
  const record = (change: () => Promise<void>) =>
    (writes = writes
      .then(change)
      .then(() => clearIfDeleted(stored.store, stored.job.id))
      .catch(() => {}));
  const renew = () => record(() => slot.write({ until: Date.now() + leaseMilliseconds }));
  await renew();
  const timer = setInterval(() => void renew(), renewalMilliseconds);
  try {
    const result = await work().finally(() => clearInterval(timer));
    await record(() => stored.store.delete(slot.key));
    return result;
  } catch (error) {
    await record(() => slot.write({ until: 0 }));
    throw error;
  }
}

/** Whether the job's own process has left it unfinished, and no service is to go on with it. */
export async function isInterrupted(stored: StoredJob): Promise<boolean> {
  const { until = Infinity } = (await stored.attendance().find()) ?? {};
  if (until > Date.now() || (await isMarkedActive(stored.store, stored.job))) return false;
  // Read last, since a service drops the mark of a job that it has just finished.
  return !(await stored.report().exists());
}
