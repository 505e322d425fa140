import type { Queue } from 'bullmq';
import { generateQueue, pause, reduceQueue, sweepDeleted, trainedModels, trainQueue } from '#jobs';
import { parkedKey, type QueueDepth, Queues } from './queues.js';
import { dispatchJob, Reconciler } from './reconcile.js';
import { messageOf } from '#errors';
import { type HoldUp, holdUpIn } from './hold-up.js';
import { dispatchMetrics } from './metrics.js';
import type { QueueContext } from './context.js';

const passMilliseconds = { least: 2000, most: 10_000 };
const sweepMilliseconds = 600_000;

/** The API's side of the queues. No method waits for a Redis that is down. */
export class Dispatcher {
  private readonly queues: Queues;
  private readonly reconciler: Reconciler;
  private readonly stop = new AbortController();
  private readonly metrics;
  private lastPass = performance.now();

  /** `models` are the names of the manifests that the API serves. */
  constructor(
    private readonly context: QueueContext,
    models: string[],
  ) {
    const { stuck } = context.settings;
    this.queues = new Queues(context);
    this.reconciler = new Reconciler(context.store, this.queues);
    for (const name of [reduceQueue, trainQueue, ...[...models, trainedModels].map(generateQueue)])
      this.queues.named(name);
    this.metrics = dispatchMetrics(context.registry, () => this.depths());
    context.health.live.add('reconciler', () => {
      if (performance.now() - this.lastPass > stuck) throw new Error('The reconciler has not finished its pass.');
    });
  }

  /** BullMQ's objects: the reducers' queue, the trainers' and one for each model. */
  get bullQueues(): Queue[] {
    return this.queues.all;
  }

  /** Call it after any change to a job, a deletion too. It returns at once; if it fails, the reconciler makes up for it. */
  dispatch(job: string): void {
    const { store, log } = this.context;
    this.reconciler.wake();
    const dispatched = this.queues.isUsable ? dispatchJob(store, this.queues, job) : this.queues.check();
    dispatched.catch((err: unknown) => log.warn({ err, job }, 'dispatch put off'));
  }

  /** What keeps an unfinished job from moving, if anything does. `models` are those that have work left. */
  async holdUp(job: string, models: string[], otherQueues: string[]): Promise<HoldUp> {
    try {
      await this.queues.check();
      const fault = await this.queues.redis.hget(parkedKey, job);
      if (fault) return { fault };
      const queued = (this.reconciler.queued.get(job) ?? []).map(({ queue }) => queue.name);
      const needed = new Set([...models.map(generateQueue), ...otherQueues, ...queued]);
      return await holdUpIn(this.queues, job, [...needed], models);
    } catch (error) {
      return { waiting: messageOf(error) };
    }
  }

  /** How many workers serve a model. Undefined while Redis is down. */
  async workers(model: string): Promise<number | undefined> {
    return (await this.queues.depth(generateQueue(model)).catch(() => undefined))?.consumers;
  }

  /** Undefined while Redis is down. */
  depths(): Promise<QueueDepth[] | undefined> {
    return Promise.all(this.queues.all.map(({ name }) => this.queues.depth(name))).catch(() => undefined);
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.queues.start();
    void this.keepReconciling();
    void this.keepSweeping();
  }

  async onApplicationShutdown(): Promise<void> {
    this.stop.abort();
    await this.queues.close();
  }

  private async keepReconciling(): Promise<void> {
    const { signal } = this.stop;
    while (!signal.aborted) {
      const started = performance.now();
      if (this.queues.isUsable) await this.pass();
      this.lastPass = performance.now();
      // A slow pass earns a long rest, which leaves most of the API's time to requests.
      const { least, most } = passMilliseconds;
      await pause(Math.min(Math.max(4 * (this.lastPass - started), least), most), signal);
    }
  }

  private async pass(): Promise<void> {
    try {
      this.metrics.added.inc(await this.reconciler.pass());
      this.metrics.jobs.set(this.reconciler.jobs);
      this.metrics.passed.setToCurrentTime();
    } catch (err) {
      if (!this.stop.signal.aborted) this.context.log.warn({ err }, 'could not reconcile');
    }
  }

  private async keepSweeping(): Promise<void> {
    const { store, log } = this.context;
    while (!this.stop.signal.aborted) {
      await sweepDeleted(store).catch((err: unknown) => log.warn({ err }, 'could not sweep deleted jobs'));
      await pause(sweepMilliseconds, this.stop.signal);
    }
  }
}
