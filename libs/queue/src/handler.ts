import type { Logger } from 'pino';
import { Counter, Gauge, Histogram } from 'prom-client';
import { InputError, messageOf, StoreError } from '#errors';
import { type Task, taskSchema } from '#schemas';
import { failJob } from '#jobs';
import { nextTask, type TaskContext } from '#translation';
import type { Delivery } from './intake.js';
import { pause } from './pause.js';
import { attempts, type Queues, reduceQueue, tasksInQueue } from './queues.js';
import { dispatchJob } from './reconcile.js';
import type { QueueContext } from './settings.js';

/** `runTask`, or something that ends in a call of it. */
export type RunTask = (task: Task, context: TaskContext) => Promise<boolean>;

type Outcome = 'done' | 'dropped' | 'handed_back' | 'retried' | 'failed';
type Running = TaskContext & { signal: AbortSignal };

/** A task that has lost this many holders is taken to be what kills them. It allows for isolating several rows. */
const stallLimit = 25;
/** A retry waits here, and not in BullMQ's delayed set, where an autoscaler would not count it. */
const retryMilliseconds = 1000;

/** Runs a delivered task and tells Redis how it ended. */
export class Handler {
  private readonly metrics;

  constructor(
    private readonly context: QueueContext,
    private readonly queues: Queues,
    private readonly run: RunTask,
  ) {
    this.metrics = taskMetrics(context);
  }

  /** Never rejects. If Redis cannot be told, the lock runs out, and the next holder finds the output in the store. */
  async handle(delivery: Delivery, running: Running): Promise<void> {
    const { stage, job } = delivery.data;
    const log = this.context.log.child({ job, stage, task: delivery.id, shard: shardOf(delivery.data) });
    const started = performance.now();
    this.metrics.running.inc();
    log.debug('task taken');
    const outcome = await this.attempt(delivery, running, log);
    const seconds = Math.round(performance.now() - started) / 1000;
    this.metrics.running.dec();
    this.metrics.tasks.inc({ stage, outcome });
    if (outcome === 'done') this.metrics.seconds.observe({ stage }, seconds);
    try {
      if (outcome === 'handed_back') await delivery.moveToWait(delivery.token);
      else if (outcome === 'retried') await delivery.moveToFailed(new Error('See the log.'), delivery.token, false);
      else await delivery.moveToCompleted(outcome, delivery.token, false);
    } catch (err) {
      log.warn({ err }, 'Redis was not told of the end of the task');
    }
    log.info({ outcome, seconds }, 'task ended');
  }

  private async attempt(delivery: Delivery, running: Running, log: Logger): Promise<Outcome> {
    try {
      const task = taskSchema.parse(delivery.data);
      if (delivery.stalledCounter >= stallLimit) {
        return await this.fail(delivery, `${stallLimit} processes died on it. They may need more memory.`);
      }
      if (!(await this.run(task, running))) return 'dropped';
      await this.follow(task, delivery).catch((err: unknown) => log.warn({ err }, 'next task left to the reconciler'));
      return 'done';
    } catch (err) {
      if (running.signal.aborted) return 'handed_back';
      log.error({ err }, 'task threw');
      // The pipeline has failed the job with this message already.
      if (err instanceof InputError) return 'failed';
      await pause(retryMilliseconds, running.signal);
      if (err instanceof StoreError) return 'handed_back';
      return delivery.attemptsMade + 1 < attempts ? 'retried' : this.fail(delivery, messageOf(err));
    }
  }

  private fail({ data: { job, stage } }: Delivery, reason: string): Promise<Outcome> {
    return failJob(this.context.store, job, `A task of the ${stage} stage could not be run: ${reason}`).then(
      () => 'failed',
      (error: unknown) => (error instanceof StoreError ? 'handed_back' : 'dropped'),
    );
  }

  /** Queues what a task has made ready, without waiting for the reconciler, unless the reducers are far behind. */
  private async follow(task: Task, { opts }: Delivery): Promise<void> {
    const { store } = this.context;
    if (task.stage === 'plan') return dispatchJob(store, this.queues, task.job);
    if (task.stage === 'generate' && (await this.queues.named(reduceQueue).getPrioritizedCount()) >= tasksInQueue)
      return;
    const next = await nextTask(store, task);
    if (next) await this.queues.add([next], opts.priority!);
  }
}

const shardOf = (task: Task) => ('shard' in task ? `${task.window}-${task.shard}` : undefined);

function taskMetrics({ registry }: QueueContext) {
  const registers = [registry];
  return {
    running: new Gauge({ name: 'karum_tasks_running', help: 'Tasks in this process.', registers }),
    tasks: new Counter({
      name: 'karum_tasks_total',
      help: 'Tasks that have ended.',
      labelNames: ['stage', 'outcome'],
      registers,
    }),
    seconds: new Histogram({
      name: 'karum_task_seconds',
      help: 'How long finished tasks took.',
      labelNames: ['stage'],
      buckets: [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000],
      registers,
    }),
  };
}
