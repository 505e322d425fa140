// What Karum asks of a real S3 server, and what it does when it is refused.
import { Readable } from 'node:stream';
import { pino } from 'pino';
import { Registry } from 'prom-client';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { cancelJob, deleteJob, getJob, jobStatus, JobStateError, listJobs, runTask, runTasks } from '#jobs';
import { openJobStore } from '#karum';
import { RedisQueue } from '#queue';
import { holdUpIn } from '../libs/queue/src/hold-up.js';
import { Queues } from '../libs/queue/src/queues.js';
import { dispatchJob, Reconciler } from '../libs/queue/src/reconcile.js';
import { addToIndex } from '../libs/jobs/src/job-index.js';
import { lines, run, submit } from './support/jobs.js';
import { startKarum } from './support/karum.js';
import { S3Proxy } from './support/s3-proxy.js';
import { lacks, startRedis, startS3 } from './support/servers.js';
import { StandIn } from './support/stand-in.js';

describe.skipIf(lacks('costs and refusals', 's3') || lacks('costs and refusals', 'redis', { own: true }))(
  'in S3',
  () => {
    let s3, redis, proxy, queues;
    const storeAt = (name) => openJobStore(`${s3.env.KARUM_STORE}/${name}`);
    const checks = { add() {} };
    const contextOf = (store) => ({
      store,
      log: pino({ level: 'silent' }),
      registry: new Registry(),
      health: { live: checks, ready: checks },
      settings: { redisUrl: redis.env.KARUM_REDIS_URL, lock: 60_000, grace: 1000, stuck: 900_000 },
    });

    beforeAll(async () => {
      [s3, redis] = await Promise.all([startS3(), startRedis({ own: true })]);
      proxy = await S3Proxy.before(s3);
      for (const [name, value] of Object.entries(proxy.env)) vi.stubEnv(name, value);
      queues = new Queues(contextOf(undefined));
      await vi.waitUntil(() => queues.isUsable, { timeout: 60_000 });
    });
    afterEach(async () => {
      proxy.refuses = () => false;
      vi.useRealTimers();
      await queues.redis.flushall();
    });
    afterAll(async () => {
      proxy.close();
      await Promise.all([queues.close(), s3.close(), redis.close()]);
    });

    it('a page of 1,000 jobs takes under 50 requests, and 2 for each job after that', async () => {
      const store = await storeAt('many');
      const model = await getJob(store, await submit(store, ['the model for the old ones']));
      // Only the jobs on the page are read, so the older ones need no more than their names.
      const addOld = async (n) => {
        const job = { ...model, id: n.toString(16).padStart(16, '0'), created: new Date(1.7e12 + n).toISOString() };
        await Promise.all([store.put(`jobs/${job.id}/job.json`, ''), addToIndex(store, job)]);
      };
      await Readable.from(Array(979).keys()).forEach(addOld, { concurrency: 16 });
      const ids = await Promise.all(lines(20).map((text) => submit(store, [text])));
      await Promise.all(ids.slice(0, 3).map((id) => run(store, id)));
      await Promise.all(ids.slice(3, 12).map((job) => runTask(store, { stage: 'plan', job })));
      await new Reconciler(store, queues).pass();
      const [reader, pages] = [await storeAt('many'), []];
      const list = async () => pages.push(await listJobs(reader, { limit: 20 }));
      expect((await proxy.during(list)).length).toBeLessThan(50);
      expect(await proxy.during(list)).toHaveLength(42);
      expect([pages[0].total, pages[0].jobs.map(({ id }) => id).sort()]).toEqual([1000, ids.toSorted()]);
      await deleteJob(reader, ids[0]);
      const latest = await submit(store, ['the latest']);
      await list();
      expect([pages[2].total, pages[2].jobs[0].id]).toEqual([1000, latest]);
    });

    it('a cluster that is idle, or has a job that waits, makes under 5 requests a minute', async () => {
      const store = await storeAt('idle');
      const reconciler = new Reconciler(store, queues);
      vi.useFakeTimers({ toFake: ['performance'] });
      async function minute() {
        for (let second = 0; second < 60; second += 2) {
          await Promise.all([reconciler.pass(), store.ping()]);
          vi.advanceTimersByTime(2000);
        }
      }
      expect((await proxy.during(minute)).length).toBeLessThan(5);
      const job = await submit(store, lines(40));
      await runTask(store, { stage: 'plan', job });
      await minute();
      expect((await proxy.during(minute)).length).toBeLessThan(5);
      expect((await queues.depth('generate-large')).waiting).toBe(3);
      expect(await holdUpIn(queues, job, ['generate-large', 'reduce'], ['large'])).toEqual({
        waiting: 'No worker serves large yet. No reducer is running.',
        waitingFor: ['large'],
      });
      await cancelJob(store, job);
      await minute();
      expect((await queues.depth('generate-large')).waiting).toBe(0);
    });

    it('one of two contents gets an idempotency key that both ask for at once', async () => {
      const store = await storeAt('keys');
      const answers = await Promise.allSettled(
        ['a', 'b'].map((text) => submit(store, [text], { idempotencyKey: 'k' })),
      );
      expect(answers.flatMap(({ reason }) => reason ?? [])).toEqual([expect.any(JobStateError)]);
      expect(await store.names('jobs')).toHaveLength(1);
    });

    it.each([
      ['a pool', /pools\/0/],
      ['the pool and the record', /pools\/0|job.json/],
    ])('a refusal to write %s stops the job after one shard, and names the action', async (_, pattern) => {
      const store = await storeAt('refused');
      const job = await submit(store, lines(40, String(pattern)));
      await runTask(store, { stage: 'plan', job });
      await dispatchJob(store, queues, job);
      proxy.refuses = (method, url) => method === 'PUT' && pattern.test(url);
      const generator = new StandIn();
      const run = (task, watch) => runTask(store, task, { ...watch, generator: async () => generator });
      const queue = new RedisQueue(contextOf(store), { queues: ['generate-large'], slots: 1, run, async close() {} });
      await vi.waitUntil(() => queue.queues.isUsable, { timeout: 60_000 });
      const reconciler = new Reconciler(store, queues);
      for (let round = 0; round < 2; round++) {
        await runTasks(store, queue, { run, signal: new AbortController().signal, untilIdle: true, onError() {} });
        await reconciler.pass();
      }
      await queue.beforeApplicationShutdown();
      expect([generator.requests.length, (await queues.depth('generate-large')).waiting]).toEqual([1, 0]);
      proxy.refuses = () => false;
      reconciler.wake();
      await reconciler.pass();
      expect(await jobStatus(store, job)).toMatchObject({
        state: 'failed',
        error: expect.stringMatching(/refused s3:PutObject on .*pools/),
      });
    });

    it('doctor names an action that is refused', async () => {
      const doctor = async (refuses) => {
        proxy.refuses = refuses;
        return (await startKarum(['doctor'], { env: redis.env }).ended).stdout;
      };
      expect(await doctor((_, url) => url.includes('list-type'))).toMatch(
        /FAILED store: S3 refused s3:ListBucket[^]*ok +redis/,
      );
      expect(await doctor((method) => method === 'DELETE')).toMatch(/FAILED store: S3 refused s3:DeleteObject/);
    });
  },
);
