import { setTimeout } from 'node:timers/promises';
import { Child } from '#child';
import type { EngineChoice } from '#karum';
import { activeJobs, failJob, type JobStore, within } from '#jobs';
import type { HoldUp } from '#queue';
import type { Log } from '#service';
import type { Dispatch } from './dispatch.js';
import type { RunnerMethods } from './runner-process.js';

const restartMilliseconds = 500;
/** Time for running tasks to withdraw. A download or a conversion does not listen, and is safe to cut off. */
const graceMilliseconds = 3000;
const deathsInLoading = 3;

/** Stands for the queue, the workers and the reducers on one machine: it keeps one process running the store's jobs. */
export class LocalRunner implements Dispatch {
  private readonly child = new Child<RunnerMethods>({
    entry: new URL('runner-process.js', import.meta.url),
    name: 'the runner',
    onOutput: (line) => (line.startsWith('{"level"') ? console.error(line) : this.log.warn({ line }, 'runner output')),
  });
  private readonly stop = new AbortController();
  private running = Promise.resolve();
  /** Counted only while a model loads. A death in generating is counted in the store, against its shard. */
  private deaths = 0;
  private busy: string[] = [];
  private readonly parked = new Map<string, string>();

  constructor(
    private readonly store: JobStore,
    private readonly log: Log,
    private readonly engine: EngineChoice,
  ) {}

  /** A runner that is starting again finds the change in the store. */
  dispatch(job: string): void {
    this.parked.delete(job);
    if (this.child.isRunning) this.child.remote.changed(job).catch(() => {});
  }

  async holdUp(job: string): Promise<HoldUp> {
    const isBehind = this.busy.length > 0 && !this.busy.includes(job);
    return { fault: this.parked.get(job), waiting: isBehind ? 'Other jobs are ahead of it.' : undefined };
  }

  async workers(): Promise<number> {
    return 1;
  }

  onApplicationBootstrap(): void {
    this.running = this.keepRunning();
  }

  async onApplicationShutdown(): Promise<void> {
    this.stop.abort();
    await within(graceMilliseconds, this.running);
    await this.child.close();
  }

  private async keepRunning(): Promise<void> {
    const { signal } = this.stop;
    while (!signal.aborted) {
      let loading: string | undefined;
      const onLoading = (digest?: string) => {
        loading = digest;
        if (!digest) this.deaths = 0;
      };
      try {
        await this.child.remote.serve(this.engine, {
          signal,
          onLoading,
          onRunning: (jobs) => void (this.busy = jobs),
          onPark: (job, reason) => void this.parked.set(job, reason),
        });
      } catch (err) {
        if (signal.aborted) return;
        this.log.error({ err }, 'starting the runner again');
        if (loading) await this.blame(loading).catch((err: unknown) => this.log.warn({ err }, 'could not fail a job'));
        await setTimeout(restartMilliseconds);
      }
    }
  }

  private async blame(digest: string): Promise<void> {
    if (++this.deaths < deathsInLoading) return;
    this.deaths = 0;
    const reason = `The process died ${deathsInLoading} times in loading the job's model. It may need more memory.`;
    for (const job of await activeJobs(this.store)) {
      const { digests } = await this.store.kinds[job.kind].holdings(this.store, job);
      if (digests.includes(digest)) await failJob(this.store, job.id, reason);
    }
  }
}
