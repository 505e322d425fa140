import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { sentences } from '../../bench/cluster/cluster.js';
import { until } from '../../bench/cluster/process.js';
import { tinyCheckpoint } from '../support/checkpoints.js';
import { recordsOf } from '../support/karum.js';
import { isAlive, lacksServers, request, Rig } from './rig.js';

const token = 'a-token-for-the-tests-only';

describe.skipIf(lacksServers('workers and reducers'))('workers and reducers', () => {
  const rig = new Rig({ KARUM_API_TOKEN: token });
  let cluster, api, reducer;

  beforeAll(async () => {
    cluster = rig.cluster;
    const folder = tinyCheckpoint('flan');
    for (const name of readdirSync(folder)) await rig.store.put(`weights/${name}`, readFileSync(join(folder, name)));
    cluster.addModel('in-s3', { id: `${rig.store.location}/weights`, prefix: '' });
    [api, reducer] = [cluster.serve('api'), cluster.serve('reducer')];
    await cluster.listening();
  });
  afterEach(() => Promise.all(cluster.processes.slice(2).map((worker) => worker.kill())));

  const submit = async (texts, more = {}) => (await cluster.client.submit({ ...request, texts, ...more })).job.id;
  const standIn = (seconds) => cluster.spawn('dist/bench/cluster/stand-in-workers.js', ['1', `${seconds}`, '1']);

  it('keep a job waiting, and say so, until each of its models has a worker; weights may be in S3', async () => {
    const models = ['tiny', 'in-s3'];
    const input = cluster.file('few.txt', sentences(20));
    const serve = (name) => cluster.serve('worker', ['--device', 'cpu'], { KARUM_WORKER_MODELS: name });
    const worker = serve('tiny');
    const job = await cluster.submit(input, { ...request, models });
    await until('the first pool', () => worker.lines({ msg: 'task ended', job, shard: '0-0', outcome: 'done' })[0]);
    expect(await cluster.client.status(job)).toMatchObject({ state: 'running', waitingFor: ['in-s3'] });
    expect(await rig.depth('generate-in-s3')).toBe(1);
    expect(await api.metric('karum_queue_waiting{queue="generate-in-s3"}')).toBe(1);
    expect(await worker.metric('karum_segments_total{model="tiny"}')).toBe(20);
    serve('in-s3');
    expect(await cluster.output(job)).toBe(await rig.localRun(input, models));
    expect(await reducer.metric('karum_tasks_total{stage="reduce",outcome="done"}')).toBeGreaterThan(0);
  });

  it('pool a T5 and a Marian model in one job', async () => {
    cluster.addModel('marian', { id: tinyCheckpoint('marian'), to: 'de' });
    const models = ['tiny', 'marian'];
    const input = cluster.file('pooled.txt', sentences(6));
    for (const name of models) cluster.serve('worker', ['--device', 'cpu'], { KARUM_WORKER_MODELS: name });
    const output = await cluster.output(await cluster.submit(input, { ...request, models }));
    const origins = recordsOf(output).flatMap(({ segments }) =>
      segments[0].candidates.map(({ from }) => from.split(':')[0]),
    );
    expect(new Set(origins)).toEqual(new Set(models));
    expect(output).toBe(await rig.localRun(input, models));
  });

  it.runIf(existsSync('/proc'))('load neither onnxruntime nor koffi in a reducer', async () => {
    standIn(0);
    await cluster.finished(await submit(['one row']));
    const { pid } = reducer.child;
    const pids = [pid, ...readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim().split(' ')];
    expect(pids).toHaveLength(2);
    for (const id of pids) expect(readFileSync(`/proc/${id}/maps`, 'utf8')).not.toMatch(/onnxruntime|koffi/);
  });

  it("fail only the row that crashes the model's process", async () => {
    const worker = rig.worker();
    const [clean, ...rest] = recordsOf(
      await rig.localRun(cluster.file('clean.txt', 'first\nsecond row\nthe third row\n')),
    );
    const rows = recordsOf(await cluster.output(await submit(['first', 'second row', 'the third row', 'CRASH'])));
    expect(rows.slice(0, 3)).toEqual([clean, ...rest]);
    expect(rows[3]).toMatchObject({ flags: ['failed'], error: "the model's process died (SIGKILL)" });
    expect(worker.isRunning).toBe(true);
  });

  it('keep one process, for the present model only, through 20 switches', async () => {
    const worker = rig.worker();
    for (let seed = 0; seed <= 20; seed++) {
      const job = await submit(['a row'], { seed, models: [seed % 2 ? 'other' : 'tiny'] });
      await until('the shard', () => worker.lines({ msg: 'task ended', job, outcome: 'done' })[0]);
    }
    const processes = worker.lines({ msg: 'opened' }).map(({ model }) => model);
    expect(processes).toHaveLength(21);
    expect(processes.filter(isAlive)).toEqual([processes[20]]);
  });

  it('take a higher priority first, and then a small job before a large one, across models', async () => {
    const large = await cluster.submit(rig.input, request);
    const small = await submit(['small'], { models: ['other'] });
    const urgent = await submit(sentences(2000).trimEnd().split('\n'), { priority: 1 });
    await until(
      'the plans',
      async () => (await rig.depth('generate-tiny')) === 7 && (await rig.depth('generate-other')),
    );
    const worker = standIn(0);
    await cluster.finished(large);
    const order = worker.lines({ msg: 'task taken' }).map(({ job }) => job);
    expect([...new Set(order)]).toEqual([urgent, small, large]);
  });

  it('finish their shards on SIGTERM when there is time', async () => {
    const worker = rig.worker();
    const { job } = await rig.submitHeld();
    worker.child.kill('SIGTERM');
    await until('it to stop taking', async () => (await fetch(`${await worker.url()}/readyz`)).status === 503);
    rig.release();
    expect(await worker.ended).toEqual([0, null]);
    expect(worker.lines({ job, shard: '0-2', outcome: 'done' })).toHaveLength(1);
  });

  it('fail their liveness probe while a shard makes no progress', async () => {
    const worker = rig.worker({ KARUM_STUCK_SECONDS: '1' });
    const status = async () => (await fetch(`${await worker.url()}/healthz`)).status;
    await rig.submitHeld();
    await expect.poll(status, { timeout: 60_000, interval: 200 }).toBe(503);
    rig.release();
    await expect.poll(status, { timeout: 60_000, interval: 200 }).toBe(200);
  });

  it('hand back the shards of a model whose weights they lack, say so, and leave them to one that has them', async () => {
    const job = await submit(['a row']);
    const stale = rig.worker({ STALE_WEIGHTS: '1' });
    const waiting = async () => (await cluster.client.status(job)).waiting;
    await expect.poll(waiting, { timeout: 60_000, interval: 200 }).toMatch(/^No worker can run it: .* has changed/);
    rig.worker();
    await cluster.finished(job);
    expect(stale.lines({ job, outcome: 'handed_back' })).not.toEqual([]);
  });

  it('fail a job that no worker has been able to load for too long, with the reason', async () => {
    const job = await submit(['another row']);
    rig.worker({ STALE_WEIGHTS: '1', KARUM_STUCK_SECONDS: '1' });
    expect(await cluster.client.watch(job)).toMatchObject({ state: 'failed', error: expect.stringMatching(/changed/) });
  });

  it("leave the precision to each worker's device when neither the job nor the API names one", async () => {
    rig.worker();
    const job = await submit(['a row'], { precision: undefined });
    await cluster.finished(job);
    expect((await cluster.client.status(job)).settings).not.toHaveProperty('precision');
  });

  it.each([
    ['worker', { KARUM_REDIS_URL: '' }, /KARUM_REDIS_URL/],
    ['worker', { KARUM_WORKER_MODELS: 'tiny,absent' }, /no model absent/],
    ['reducer', { KARUM_REDIS_URL: 'http://:sesame@127.0.0.1' }, /^karum: KARUM_REDIS_URL: it must have the form/],
  ])('refuse to start as a %s with %j', async (role, env, message) => {
    const service = cluster.serve(role, role === 'worker' ? ['--device', 'cpu'] : [], env);
    expect(await service.ended).toEqual([2, null]);
    expect(service.log.at(-1).msg).toMatch(message);
  });

  it('log only JSON, and no secret', () => {
    const started = cluster.processes.filter((service) => service.lines({ msg: 'listening' })[0]);
    expect([api, reducer, ...started].flatMap(({ log }) => log).filter(({ level }) => !level)).toEqual([]);
    expect(JSON.stringify(rig.lines({}))).not.toMatch(new RegExp(`${token}|testsecret|sesame`));
  });
});
