import { Queue } from 'bullmq';
import { reduceQueue, type Task, taskId } from '#jobs';
import { RedisConnection } from './connection.js';
import type { QueueContext } from './context.js';

const keyPrefix = 'karum';
/** How often a task may throw before its job fails. Outages and hand-backs do not count. */
export const attempts = 3;

const presenceMilliseconds = 15_000;
/** Jobs whose failure the store refused to record, each with the reason. */
export const parkedKey = `${keyPrefix}:parked`;
/** Outlasts the time after which a worker that has declined a job tries it again. */
const declineSeconds = 180;

export interface QueueDepth {
  queue: string;
  waiting: number;
  active: number;
  /** The workers or reducers that take from it. */
  consumers: number;
}

const queueOf = (task: Task): string => task.queue ?? reduceQueue;

/** The queues on one connection, and what else Karum keeps in Redis. */
export class Queues extends RedisConnection {
  private readonly opened = new Map<string, Queue<Task>>();

  constructor({ log, settings }: QueueContext) {
    super(settings.redisUrl, log);
  }

  /** BullMQ's own first contact is skipped: it waits for ever, or fails for good, if Redis is down at that moment. */
  get options() {
    return { connection: this.redis, prefix: keyPrefix, skipVersionCheck: true, skipWaitingForReady: true };
  }

  get all(): Queue<Task>[] {
    return [...this.opened.values()];
  }

  named(name: string): Queue<Task> {
    if (!this.opened.has(name)) {
      // Nothing that has ended stays in Redis, where it would block its id from being added again.
      const defaultJobOptions = { attempts, removeOnComplete: true, removeOnFail: true };
      const queue = new Queue<Task>(name, { ...this.options, defaultJobOptions, streams: { events: { maxLen: 100 } } });
      // The connection's errors are logged once, above.
      queue.on('error', () => {});
      this.opened.set(name, queue);
    }
    return this.opened.get(name)!;
  }

  /** A task that is in its queue already is not added again. */
  async add(tasks: Task[], priority: number): Promise<void> {
    for (const name of new Set(tasks.map(queueOf))) {
      const own = tasks.filter((task) => queueOf(task) === name);
      await this.named(name).addBulk(
        own.map((data) => ({ name: data.stage, data, opts: { jobId: taskId(data), priority } })),
      );
    }
  }

  async depth(name: string): Promise<QueueDepth> {
    const [{ wait, prioritized, active }, consumers] = await Promise.all([
      this.named(name).getJobCounts('wait', 'prioritized', 'active'),
      this.now().then((now) => this.redis.zcount(this.presenceKey(name), now, '+inf')),
    ]);
    return { queue: name, waiting: wait + prioritized, active, consumers };
  }

  /** Counts a consumer for some seconds. BullMQ's own count needs `CLIENT LIST`, and includes frozen processes. */
  async announce(name: string, consumer: string): Promise<void> {
    const [key, now] = [this.presenceKey(name), await this.now()];
    await Promise.all([
      this.redis.zremrangebyscore(key, 0, now),
      this.redis.zadd(key, now + presenceMilliseconds, consumer),
    ]);
  }

  async retire(name: string, consumer: string): Promise<void> {
    await this.redis.zrem(this.presenceKey(name), consumer);
  }

  /** Records that a consumer cannot run a job's tasks. */
  async decline(name: string, job: string, consumer: string, reason: string): Promise<void> {
    const key = this.declineKey(name, job);
    await this.redis
      .multi()
      .hset(key, consumer, reason)
      .hsetnx(key, 'since', await this.now())
      .expire(key, declineSeconds)
      .exec();
  }

  /** If every consumer of a queue has declined a job: why, and how long ago the first did. */
  async declinedByAll(name: string, job: string): Promise<{ reason: string; milliseconds: number } | undefined> {
    const [reasons, now] = await Promise.all([this.redis.hgetall(this.declineKey(name, job)), this.now()]);
    const consumers = await this.redis.zrangebyscore(this.presenceKey(name), now, '+inf');
    if (consumers.length === 0 || !consumers.every((consumer) => consumer in reasons)) return undefined;
    return { reason: reasons[consumers[0]], milliseconds: now - Number(reasons.since) };
  }

  /** A job that has changed gets a fresh chance. */
  async forgive(job: string): Promise<void> {
    await this.redis.hdel(parkedKey, job);
    await this.redis.del(this.all.map(({ name }) => this.declineKey(name, job)));
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.all.map((queue) => queue.close()));
    this.redis.disconnect();
  }

  private declineKey(name: string, job: string): string {
    return `${keyPrefix}:declined:${name}:${job}`;
  }

  private presenceKey(name: string): string {
    return `${keyPrefix}:consumers:${name}`;
  }

  /** Redis's clock, since those of the machines may differ. */
  private async now(): Promise<number> {
    return Number((await this.redis.time())[0]) * 1000;
  }
}
