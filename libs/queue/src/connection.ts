import { isIP } from 'node:net';
import { Redis, type RedisOptions } from 'ioredis';
import type { Logger } from 'pino';
import { InputError, messageOf } from '#errors';
import { within } from '#jobs';

/** ioredis sends no server name by itself, and a host that serves many names refuses such a client. */
function tlsOf(url: string): RedisOptions['tls'] {
  const { protocol, hostname } = new URL(url);
  return protocol === 'rediss:'
    ? { servername: isIP(hostname.replace(/[[\]]/g, '')) ? undefined : hostname }
    : undefined;
}

/** One connection to Redis. While Redis is down, every call rejects within seconds. */
export class RedisConnection {
  readonly redis: Redis;
  /** Why Karum will not use the Redis that it has reached. */
  private refusal?: string;
  private isChecked = false;
  private lastError = 'it has not answered';
  private readonly tried: Promise<unknown>;

  constructor(url: string | undefined, log?: Logger) {
    if (!url) throw new InputError('Set KARUM_REDIS_URL to the Redis of the cluster, such as redis://127.0.0.1:6379.');
    const redis = (this.redis = new Redis(url, {
      tls: tlsOf(url),
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      commandTimeout: 4000,
      // A server that vanished without closing the socket is given up, and a replica is left after a failover.
      socketTimeout: 10_000,
      reconnectOnError: ({ message }) => message.includes('READONLY'),
      retryStrategy: (times) => Math.min(100 * times, 1000),
    }));
    let isDown = false;
    redis.on('close', () => (this.isChecked = false));
    redis.on('error', (err: Error & { command?: { name: string } }) => {
      if (!isDown) log?.warn({ err }, 'Redis cannot be reached');
      [isDown, this.lastError] = [true, messageOf(err)];
      if (err.command?.name !== 'select') return;
      // ioredis would go on in database 0, among the queues of another deployment.
      this.refusal = `Redis refuses the database number in KARUM_REDIS_URL (${err.message}).`;
      redis.disconnect(true);
    });
    redis.on('ready', () => {
      if (isDown) log?.info('Redis is back');
      isDown = false;
      void this.checkServer();
    });
    const checked = new Promise((resolve) => redis.once('checked', resolve));
    const failed = new Promise((resolve) => redis.once('error', resolve));
    this.tried = within(5000, Promise.race([checked, failed]));
  }

  get isUsable(): boolean {
    return this.isChecked && !this.refusal;
  }

  /** Waits for the first attempt to connect. A Redis that is down may come up, but a wrong one stops the start. */
  async start(): Promise<void> {
    await this.tried;
    if (this.refusal) throw new InputError(this.refusal);
  }

  /** Throws, with the reason, unless Redis would take a task now. */
  async check(): Promise<void> {
    if (!this.isUsable) throw new Error(this.refusal ?? `Redis cannot be reached: ${this.lastError}.`);
    await this.redis.set('karum:probe', '', 'EX', 60).catch((error: unknown) => {
      throw new Error(`Redis refuses to store anything: ${messageOf(error)}`);
    });
  }

  private async checkServer(): Promise<void> {
    const isCluster = /cluster_enabled:1/.test(await this.redis.info('cluster').catch(() => ''));
    this.refusal = isCluster ? 'KARUM_REDIS_URL names a Redis Cluster. Karum needs a single server.' : undefined;
    this.isChecked = this.redis.status === 'ready';
    this.redis.emit('checked');
  }
}
