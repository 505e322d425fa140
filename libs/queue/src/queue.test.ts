import { pino } from 'pino';
import { Registry } from 'prom-client';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { cancelJob, jobStatus, runTask, runTasks, tasksInQueue } from '#jobs';
import { StoreError } from '#errors';
import { freshStore, lines, submit } from '../../../test/support/jobs.js';
import { lacks, startRedis } from '../../../test/support/servers.js';
import { Dispatcher } from './dispatcher.js';
import { Queues } from './queues.js';
import { RedisQueue } from './redis-queue.js';
import { dispatchJob, Reconciler } from './reconcile.js';

describe.skipIf(lacks('the queues', 'redis', { own: true }))('the queues', () => {
  const log = pino({ level: 'silent' });
  const health = { live: { add() {} }, ready: { add() {} } };
  let redis, queues, store;
  const settings = { redisUrl: '', lock: 60_000, grace: 1000, stuck: 900_000 };
  const context = () => ({ store, log, health, settings, registry: new Registry() });
  const waiting = async (name = 'generate-large') => (await queues.depth(name)).waiting;

  beforeAll(async () => {
    redis = await startRedis({ own: true });
    settings.redisUrl = redis.env.KARUM_REDIS_URL;
  });
  beforeEach(async () => {
    [store, queues] = [await freshStore(), new Queues(context())];
    await vi.waitUntil(() => queues.isUsable, { timeout: 60_000 });
    await queues.redis.flushall();
  });
  afterEach(() => queues.close());
  afterAll(() => redis.close());

  const reconcile = () => new Reconciler(store, queues).pass();

  async function planned(rows) {
    const job = await submit(store, lines(rows));
    await runTask(store, { stage: 'plan', job });
    await reconcile();
    return job;
  }

  /** Handles the tasks of the model's queue until there is none. */
  async function consume(run) {
    const queue = new RedisQueue(context(), { queues: ['generate-large'], slots: 1, run, async close() {} });
    await queue.queues.start();
    await runTasks(store, queue, { run, signal: new AbortController().signal, untilIdle: true, onError() {} });
    await queue.beforeApplicationShutdown();
  }

  it('hold a bounded part of a large job, each task once, and get it back after a flush', async () => {
    await planned(16 * (tasksInQueue + 100));
    expect(await reconcile()).toBe(0);
    expect(await queues.redis.zcard('karum:generate-large:prioritized')).toBe(tasksInQueue);
    await queues.redis.flushall();
    expect(await reconcile()).toBe(tasksInQueue);
  });

  it('lose the waiting tasks of a cancelled job, so that no worker is started for them', async () => {
    const job = await planned(40);
    expect(await waiting()).toBe(3);
    await cancelJob(store, job);
    await reconcile();
    expect(await waiting()).toBe(0);
  });

  it('move waiting tasks forward when their job is given a higher priority', async () => {
    await planned(1);
    const job = await planned(40);
    await submit(store, lines(40), { priority: 5 });
    await dispatchJob(store, queues, job);
    const tasks = await queues.named('generate-large').getJobs(['prioritized'], 0, 2, true);
    expect(tasks.map(({ data }) => data.job)).toEqual([job, job, job]);
  });

  it('fail a job whose task throws three times, not counting outages, and keep nothing of it', async () => {
    const job = await planned(1);
    const run = vi.fn().mockRejectedValueOnce(new StoreError('away')).mockRejectedValue(new Error('broken'));
    await consume(run);
    expect(run).toHaveBeenCalledTimes(4);
    expect(await jobStatus(store, job)).toMatchObject({ state: 'failed', error: expect.stringContaining('broken') });
    expect(await queues.redis.keys(`*${job}*`)).toEqual([]);
  });

  it('fail a job whose task has taken down process after process', async () => {
    const job = await planned(1);
    await queues.redis.hset(`karum:generate-large:generate_${job}_0_0_0`, 'stc', 25);
    await consume(vi.fn());
    expect((await jobStatus(store, job)).error).toMatch(/25 processes died/);
  });

  it('answer without a Redis that is down from the start, and dispatch once it is up', async () => {
    await redis.stop();
    const dispatcher = new Dispatcher(context(), ['large']);
    await dispatcher.onApplicationBootstrap();
    dispatcher.dispatch(await submit(store, lines(1)));
    expect([await dispatcher.workers('large'), await dispatcher.depths()]).toEqual([undefined, undefined]);
    expect((await dispatcher.holdUp('a', [], true)).waiting).toMatch(/^Redis cannot be reached/);
    await redis.restart();
    const depth = { queue: 'reduce', waiting: 1, active: 0, consumers: 0 };
    await expect.poll(() => dispatcher.depths(), { timeout: 60_000 }).toContainEqual(depth);
    await dispatcher.onApplicationShutdown();
  });
});
