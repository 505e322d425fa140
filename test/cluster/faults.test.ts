import { setTimeout } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { until } from '../../bench/cluster/process.js';
import { isAlive, lacksServers, lockSeconds, request, Rig } from './rig.js';

describe.skipIf(lacksServers('faults in a cluster'))('an API, two workers and a reducer', () => {
  const rig = new Rig({ KARUM_GRACE_SECONDS: '1' });
  let cluster, expected, api, reducer;
  let workers = [undefined, undefined];

  async function startMissing() {
    if (!api?.isRunning) api = cluster.serve('api');
    if (!reducer?.isRunning) reducer = cluster.serve('reducer');
    workers = workers.map((worker) => (worker?.isRunning ? worker : rig.worker()));
    await cluster.listening();
  }

  function finish(job) {
    rig.release();
    return cluster.output(job);
  }

  const ended = (service, fields) => until('a task to end', () => service.lines({ msg: 'task ended', ...fields })[0]);
  const heldTask = (job) => `generate_${job}_0_2_0`;

  beforeAll(async () => {
    cluster = rig.cluster;
    expected = await rig.localRun();
  });
  beforeEach(() => startMissing().then(() => rig.drained()));

  it('give the bytes of the local run', async () => {
    const output = await finish(await cluster.submit(rig.input, request));
    const ids = output
      .trimEnd()
      .split('\n')
      .map((line) => Number(JSON.parse(line).id));
    expect(ids).toEqual([...Array(1702).keys()]);
    expect(output).toBe(expected);
  });

  it('outlive a killed worker, whose blocked model process ends with it', async () => {
    const { job, holder, model } = await rig.submitHeld('block');
    await holder.kill();
    await until("the model's process to end", () => !isAlive(model));
    expect(await finish(job)).toBe(expected);
  });

  it('outlive a killed reducer', async () => {
    const { job } = await rig.submitHeld();
    await until('a reduce task', () => reducer.lines({ msg: 'task taken', job, stage: 'reduce' })[0]);
    await reducer.kill();
    await startMissing();
    expect(await finish(job)).toBe(expected);
  });

  it('outlive a killed API, and work on without it', async () => {
    const { job } = await rig.submitHeld();
    await api.kill();
    rig.release();
    await ended(reducer, { task: `reduce_${job}_0_2` });
    await startMissing();
    expect(await finish(job)).toBe(expected);
  });

  it('outlive a Redis that comes back empty, and take jobs meanwhile', async () => {
    const { job, holder } = await rig.submitHeld();
    await cluster.redis.stop();
    const probe = async (path) => (await fetch(`${await holder.url()}/${path}`)).status;
    expect([await probe('healthz'), await probe('readyz')]).toEqual([200, 503]);
    const later = await cluster.client.submit({ ...request, texts: ['Sent while Redis is down.'] });
    rig.release();
    await ended(holder, { task: heldTask(job) });
    await cluster.redis.restart();
    expect(await finish(job)).toBe(expected);
    expect(await finish(later.job.id)).toContain('Sent while Redis is down.');
  });

  it('outlive 20 seconds without S3, and lose no finished work', async () => {
    const { job } = await rig.submitHeld();
    await cluster.s3.stop();
    rig.release();
    await setTimeout(20_000);
    await cluster.s3.restart();
    expect(await finish(job)).toBe(expected);
    expect(rig.lines({ msg: 'task taken', task: heldTask(job) })).toHaveLength(1);
  });

  it('are not harmed by a shard that is delivered twice', async () => {
    const { job } = await rig.submitHeld();
    await cluster.withRedis(async (connection) => {
      const queue = new Queue('generate-tiny', { connection, prefix: 'karum' });
      await queue.add('generate', (await queue.getJob(heldTask(job))).data, {
        jobId: `${heldTask(job)}_again`,
        removeOnComplete: true,
      });
    });
    await until('both to run', () => rig.lines({ msg: 'task taken', job, stage: 'generate', shard: '0-2' })[1]);
    expect(await finish(job)).toBe(expected);
  });

  it('are not harmed by a worker that is frozen past its lock and then resumed', async () => {
    const { job, holder } = await rig.submitHeld();
    holder.child.kill('SIGSTOP');
    const before = await finish(job).finally(() => holder.child.kill('SIGCONT'));
    await ended(holder, { task: heldTask(job) });
    await rig.drained();
    expect(before).toBe(expected);
    expect(await finish(job)).toBe(expected);
  });

  it('run a shard once when it blocks its model for longer than the lock', async () => {
    const { job, holds } = await rig.submitHeld('block');
    // The check for stalled tasks would have moved it after one and a half locks.
    await setTimeout(2 * lockSeconds * 1000);
    expect(await finish(job)).toBe(expected);
    expect(holds()).toBe(1);
  });

  it('pass on the shard of a worker that is told to stop and cannot finish', async () => {
    const { job, holder, model, holds } = await rig.submitHeld();
    expect(await holder.kill('SIGTERM')).toEqual([0, null]);
    expect(holder.lines({ task: heldTask(job), outcome: 'handed_back' })).toHaveLength(1);
    expect(isAlive(model)).toBe(false);
    await until('the other worker to take it', () => holds() === 2);
    expect(await finish(job)).toBe(expected);
  });

  it('stop computing within 5 seconds of a cancel, stay so in an emptied Redis, and resume on retry', async () => {
    const { job, holder, model, holds } = await rig.submitHeld();
    const aborts = () => holder.lines({ msg: 'aborted', model }).length;
    const before = aborts();
    await cluster.client.cancel(job);
    await until('the model to stop', () => aborts() > before, 5);
    await emptyRedis();
    expect(await cluster.client.status(job)).toMatchObject({ state: 'cancelled' });
    expect([holds(), await rig.depth('generate-tiny')]).toEqual([1, 0]);
    await cluster.client.retry(job);
    expect(await finish(job)).toBe(expected);
  });

  it('leave nothing of a deleted job, after a late worker and an emptied Redis', async () => {
    const { job, holder } = await rig.submitHeld();
    holder.child.kill('SIGSTOP');
    await cluster.client.delete(job).finally(() => rig.release());
    holder.child.kill('SIGCONT');
    expect(await ended(holder, { task: heldTask(job) })).toMatchObject({ outcome: 'dropped' });
    await rig.drained();
    await emptyRedis();
    await expect(cluster.client.status(job)).rejects.toMatchObject({ status: 404 });
    expect([await rig.store.names('jobs'), await rig.store.names('active')]).toEqual([[], []]);
    expect(await rig.depth('generate-tiny')).toBe(0);
  });

  /** Returns when the reconciler has made a whole pass since. */
  async function emptyRedis() {
    await cluster.withRedis((redis) => redis.flushall());
    const passed = () => api.metric('karum_reconciled_timestamp_seconds');
    for (let pass = 0; pass < 2; pass++) {
      const last = await passed();
      await until('the reconciler', () => setTimeout(200).then(async () => (await passed()) > last));
    }
  }
});
