import { KarumClient, namesJob, openJobStore } from '#karum';
import { type Run, runOfFile, runOfJob } from '#labels';

/** A job on a server or in the local store, or else a file. */
export async function openRun(job: string, server?: string): Promise<Run> {
  if (!namesJob(job)) return runOfFile(job);
  if (server !== undefined) {
    const client = new KarumClient(server);
    return runOfJob(await client.status(job), () => client.rows(job));
  }
  const [{ jobStatus }, { readSteadyRows }] = await Promise.all([import('#jobs'), import('#review')]);
  const store = await openJobStore();
  return runOfJob(await jobStatus(store, job), await readSteadyRows(store, job));
}
