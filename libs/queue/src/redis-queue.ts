import { type Delivery, reduceQueue, type RunTask, runTasks, type Task, taskId, type TaskOutcome } from '#jobs';
import { type TaskQueue, tasksInQueue, within } from '#jobs';
import { LRUCache } from 'lru-cache';
import type { QueueContext } from './context.js';
import { Intake, type Message } from './intake.js';
import { attempts, parkedKey, Queues } from './queues.js';
import { taskMetrics } from './metrics.js';

export interface Work {
  queues: string[];
  /** How many tasks run at once. */
  slots: number;
  /** It must leave this thread free to renew locks. */
  run: RunTask;
  /** Called last, when no task is running any more. */
  close(): Promise<void>;
}

/** For an aborted task to clear its marks in the store and go back to its queue. */
const abortMilliseconds = 5000;
/** BullMQ's lowest. A declined task gets it, so that it does not stand before those that its decliner can run. */
const lastRank = 2 ** 21 - 1;
const restMilliseconds = 500;

const declineKey = ({ queueName, data }: Message) => `${queueName} ${data.job}`;

function logFields(task?: Task & { window?: number; shard?: number }) {
  const shard = task?.shard === undefined ? undefined : `${task.window}-${task.shard}`;
  return task && { job: task.job, stage: task.stage, task: taskId(task), shard };
}

/** A worker's or a reducer's side of the queues: it feeds the task loop from Redis for as long as the service runs. */
export class RedisQueue implements TaskQueue {
  private readonly queues: Queues;
  private readonly intake: Intake;
  private readonly metrics;
  private readonly held = new Set<Message>();
  /** The jobs that this worker has declined, with the reason. It tries each again after a minute. */
  private readonly declined = new LRUCache<string, string>({ max: 10_000, ttl: 60_000 });
  private readonly stopTaking = new AbortController();
  private readonly stopRunning = new AbortController();
  private lastProgress = performance.now();
  private loop = Promise.resolve();
  private heartbeat?: NodeJS.Timeout;

  constructor(
    private readonly context: QueueContext,
    private readonly work: Work,
  ) {
    const { settings, health } = context;
    this.queues = new Queues(context);
    this.intake = new Intake(this.queues, work.queues, settings.lock);
    this.metrics = taskMetrics(context.registry);
    health.live.add('progress', () => {
      if (performance.now() - this.lastProgress > settings.stuck) throw new Error('Nothing has moved for too long.');
    });
    health.ready.add('redis', () => this.queues.check());
    health.ready.add('taking', () => this.stopTaking.signal.throwIfAborted());
  }

  async onApplicationBootstrap(): Promise<void> {
    const { store, log, settings } = this.context;
    await this.queues.start();
    await this.beat();
    this.heartbeat = setInterval(() => void this.beat(), Math.min(settings.lock / 4, 3000));
    this.loop = runTasks(store, this, {
      run: this.work.run,
      stop: this.stopTaking.signal,
      signal: this.stopRunning.signal,
      onProgress: this.onProgress,
      onError: (err, task) => log.error({ err, ...logFields(task) }, task ? 'task threw' : 'could not take a task'),
    });
  }

  /** Lets the running tasks finish within the grace period, and hands back the rest. */
  async beforeApplicationShutdown(): Promise<void> {
    this.stopTaking.abort(new Error('The service is stopping.'));
    await within(this.context.settings.grace, this.loop);
    this.stopRunning.abort();
    await within(abortMilliseconds, this.loop);
    clearInterval(this.heartbeat);
    // These wait for the store or for a model to load, neither of which heeds a signal.
    await Promise.allSettled([...this.held].map((message) => message.moveToWait(message.token)));
    await Promise.all([this.work.close(), this.intake.close()]);
    await this.queues.close();
  }

  async take(): Promise<Delivery | undefined> {
    const message = this.held.size < this.work.slots && this.queues.isUsable ? await this.intake.take() : undefined;
    // Having nothing to do, or no Redis to ask, is not being stuck.
    if (this.held.size === 0) this.onProgress();
    if (!message) return undefined;
    const { job } = message.data;
    if (await this.queues.redis.hexists(parkedKey, job)) return this.end(message, 'dropped', 0).then(() => this.take());
    if (this.declined.has(declineKey(message)) && (await this.decline(message)))
      return this.handBack(message).then(() => this.take());
    const started = performance.now();
    this.metrics.running.set(this.held.add(message).size);
    this.context.log.debug(logFields(message.data), 'task taken');
    return {
      task: message.data,
      mayRetry: message.attemptsMade + 1 < attempts,
      deaths: message.stalledCounter,
      follow: (tasks) => this.follow(message, tasks).catch(this.warn(message, 'next task left to the reconciler')),
      park: (reason) =>
        this.queues.redis.hset(parkedKey, job, reason).catch(this.warn(message, 'could not park a job')),
      decline: (reason) => {
        this.declined.set(declineKey(message), reason);
        return this.decline(message).catch(() => true);
      },
      end: (outcome) => this.end(message, outcome, Math.round(performance.now() - started) / 1000),
    };
  }

  /** False once every worker has declined the job for as long as a service may be stuck. */
  private async decline(message: Message): Promise<boolean> {
    const { queueName, data } = message;
    await this.queues.decline(queueName, data.job, this.intake.id, this.declined.get(declineKey(message)) ?? '');
    const { milliseconds = 0 } = (await this.queues.declinedByAll(queueName, data.job)) ?? {};
    return milliseconds < this.context.settings.stuck;
  }

  private async handBack(message: Message): Promise<void> {
    const isDeclined = this.declined.has(declineKey(message));
    if (isDeclined) this.intake.rest(message.queueName, message.priority === lastRank ? restMilliseconds : 0);
    await message.moveToWait(message.token);
    if (isDeclined) await message.changePriority({ priority: lastRank });
  }

  /** A worker leaves its shards to the reconciler while the reducers are far behind. */
  private async follow({ data, opts }: Message, tasks: Task[]): Promise<void> {
    const isBehind = data.queue && (await this.queues.named(reduceQueue).getPrioritizedCount()) >= tasksInQueue;
    if (!isBehind) await this.queues.add(tasks, opts.priority!);
  }

  /** If Redis cannot be told, the lock runs out, and the next holder finds the output in the store. */
  private async end(message: Message, outcome: TaskOutcome, seconds: number): Promise<void> {
    const { data, token } = message;
    this.metrics.tasks.inc({ stage: data.stage, outcome });
    if (outcome === 'done') this.metrics.seconds.observe({ stage: data.stage }, seconds);
    try {
      if (outcome === 'handed_back') await this.handBack(message);
      else if (outcome === 'retried') await message.moveToFailed(new Error('See the log.'), token, false);
      else await message.moveToCompleted(outcome, token, false);
    } catch (err) {
      this.warn(message, 'Redis was not told of the end of the task')(err);
    }
    this.held.delete(message);
    this.metrics.running.set(this.held.size);
    this.onProgress();
    this.context.log.info({ ...logFields(data), outcome, seconds }, 'task ended');
  }

  private warn({ data }: Message, what: string) {
    return (err: unknown) => this.context.log.warn({ err, ...logFields(data) }, what);
  }

  /** A task whose lock is lost goes on: Redis may only have been emptied, and a second run is harmless. */
  private async beat(): Promise<void> {
    const locks = [...this.held].map((message) => message.extendLock(message.token, this.context.settings.lock));
    await Promise.allSettled([...locks, this.intake.announce()]);
  }

  private readonly onProgress = (): void => {
    this.lastProgress = performance.now();
  };
}
