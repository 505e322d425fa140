import { once } from 'node:events';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { InputError } from '#errors';
import { reduceQueue, type Task, taskId } from '#jobs';
import type { QueueContext } from './context.js';

const keyPrefix = 'karum';
/** How often a task may throw before its job fails. Outages and hand-backs do not count. */
export const attempts = 3;

const presenceMilliseconds = 15_000;

export interface QueueDepth {
  queue: string;
  waiting: number;
  active: number;
  /** The workers or reducers that take from it. */
  consumers: number;
}

const queueOf = (task: Task): string => task.queue ?? reduceQueue;

/** One connection to Redis and the queues on it. While Redis is down, every call rejects within seconds. */
export class Queues {
  readonly redis: Redis;
  /** Settles when the first attempt to connect has ended, either way. */
  readonly tried: Promise<unknown>;
  private readonly opened = new Map<string, Queue<Task>>();

  constructor({ log, settings: { redisUrl } }: QueueContext) {
    if (!redisUrl)
      throw new InputError('Set KARUM_REDIS_URL to the Redis of the cluster, such as redis://127.0.0.1:6379.');
    this.redis = new Redis(redisUrl, {
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      commandTimeout: 4000,
      // A server that vanished without closing the socket is given up, and a replica is left after a failover.
      socketTimeout: 10_000,
      reconnectOnError: ({ message }) => message.includes('READONLY'),
      retryStrategy: (times) => Math.min(100 * times, 1000),
    });
    let isDown = false;
    this.redis.on('error', (err) => {
      if (!isDown) log.warn({ err }, 'Redis cannot be reached');
      isDown = true;
    });
    this.redis.on('ready', () => {
      if (isDown) log.info('Redis is back');
      isDown = false;
    });
    this.tried = once(this.redis, 'ready', { signal: AbortSignal.timeout(2000) }).catch(() => {});
  }

  /** BullMQ's own first contact is skipped: it waits for ever, or fails for good, if Redis is down at that moment. */
  get options() {
    return { connection: this.redis, prefix: keyPrefix, skipVersionCheck: true, skipWaitingForReady: true };
  }

  get isConnected(): boolean {
    return this.redis.status === 'ready';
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
      this.opened.set(
        name,
        queue.on('error', () => {}),
      );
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

  async close(): Promise<void> {
    await Promise.allSettled(this.all.map((queue) => queue.close()));
    this.redis.disconnect();
  }

  private presenceKey(name: string): string {
    return `${keyPrefix}:consumers:${name}`;
  }

  /** Redis's clock, since those of the machines may differ. */
  private async now(): Promise<number> {
    return Number((await this.redis.time())[0]) * 1000;
  }
}
