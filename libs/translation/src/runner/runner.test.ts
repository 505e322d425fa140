import { describe, expect, it, vi } from 'vitest';
import { openJobStore } from '#karum/kinds';
import { freshStore, gate, largeModel, lines, outputOf, run, submit } from '../../../../test/support/jobs.js';
import { translated } from '../../../../test/support/jobs.js';
import { lacks, startS3 } from '../../../../test/support/servers.js';
import { StandIn } from '../../../../test/support/stand-in.js';
import { activeJobs, jobStatus, nextTasks, readyTasks, runTask, serveJobs } from '#jobs';
import { LoadedModel } from './loaded-model.js';
import { runJob } from './run-job.js';

const input = lines(600);
const models = [largeModel('one'), largeModel('two')];

describe('running one job', () => {
  it('resumes with the same bytes and no shard done twice, and loads no model once it is finished', async () => {
    const store = await freshStore();
    const id = await submit(store, input);
    const stop = new AbortController();
    const onProgress = ({ done }) => done > 200 && stop.abort();
    await expect(run(store, id, new StandIn(), { signal: stop.signal, onProgress })).rejects.toThrow('aborted');
    const [{ done }] = (await jobStatus(store, id)).generated;
    const [generator, seen] = [new StandIn(), []];
    await run(store, id, generator, { onProgress: (progress) => seen.push(progress.done) });
    expect(done).toBeGreaterThan(150);
    expect([generator.sources.length, seen[0], seen.at(-1)]).toEqual([600 - done, done, 600]);
    expect(await outputOf(store, id)).toBe((await translated(input)).output);
    const openGenerator = vi.fn();
    await runJob(store, id, { openGenerator });
    expect(openGenerator).not.toHaveBeenCalled();
  });

  it('keeps two calls in flight', async () => {
    const second = gate();
    let [running, most] = [0, 0];
    async function before() {
      most = Math.max(most, ++running);
      if (running === 2) second.open();
      await second.opened;
      running--;
    }
    await translated(lines(100), { generator: new StandIn({ before }) });
    expect(most).toBe(2);
  });

  it("loads each of an ensemble's models once, after closing the one before", async () => {
    const store = await freshStore();
    const opened = [];
    async function openGenerator() {
      expect(opened.filter(({ closed }) => !closed)).toEqual([]);
      opened.push(new StandIn());
      return opened.at(-1);
    }
    await runJob(store, await submit(store, input, { models }), { openGenerator });
    expect(opened.map(({ sources, closed }) => `${sources.length} ${closed}`)).toEqual(['600 true', '600 true']);
  });

  it('is not harmed by a second runner', async () => {
    const store = await freshStore();
    const [id] = await Promise.all([submit(store, input), submit(store, input)]);
    await Promise.all([run(store, id), run(store, id)]);
    expect(await outputOf(store, id)).toBe((await translated(input)).output);
  });
});

/** As a queue would: every task is delivered twice at once, and the latest comes first. */
async function dispatch(store, id) {
  const context = { generator: async () => new StandIn() };
  for (let tasks; (tasks = await readyTasks(store, id, 4)).length > 0;) {
    expect(tasks.length).toBeLessThanOrEqual(4 * (models.length + 1));
    for (let task of tasks.reverse()) {
      for (; task; [task] = await nextTasks(store, task)) {
        expect(await Promise.all([runTask(store, task, context), runTask(store, task, context)])).toEqual([true, true]);
      }
    }
  }
  return outputOf(store, id);
}

describe('dispatching tasks', () => {
  it('gives the bytes of a local run', async () => {
    const store = await freshStore();
    expect(await dispatch(store, await submit(store, input, { models }))).toBe(
      (await translated(input, { models })).output,
    );
  });

  it.skipIf(lacks('a job over S3', 's3'))('gives them over S3 too', async ({ onTestFinished }) => {
    const server = await startS3();
    onTestFinished(() => server.close());
    for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
    const store = await openJobStore();
    const id = await submit(store, lines(40), { models });
    expect(await dispatch(store, id)).toBe((await translated(lines(40), { models })).output);
  });
});

describe('serving many jobs', () => {
  async function serveAll(store, openGenerator) {
    const stop = new AbortController();
    const model = new LoadedModel(openGenerator);
    const run = (task, watch) => model.run(store, task, watch);
    const serving = serveJobs(store, { run, signal: stop.signal, onError() {} });
    await vi.waitUntil(async () => (await activeJobs(store)).length === 0, { timeout: 60_000 });
    stop.abort();
    await serving;
  }
  const orderOf = ({ sources }) => sources.map((s) => s.split(' ')[0]).filter((word, i, all) => word !== all[i - 1]);

  it('runs the jobs that it finds by priority, and leaves an attended one alone', async () => {
    const store = await freshStore();
    await submit(store, lines(1, 'low'), { priority: -1 });
    await submit(store, lines(40, 'high'), { priority: 1 });
    await submit(store, lines(1, 'attended'), { attended: true });
    const generator = new StandIn();
    await serveAll(store, async () => generator);
    expect(orderOf(generator)).toEqual(['high', 'low']);
  });

  it('lets a small job pass a large one that is running', async () => {
    const store = await freshStore();
    await submit(store, lines(200, 'large'));
    let small;
    const generator = new StandIn({ before: () => (small ??= submit(store, lines(2, 'small'))) });
    await serveAll(store, async () => generator);
    expect(orderOf(generator)).toEqual(['large', 'small', 'large']);
  });

  it('finishes a small job while a large one is being planned', async () => {
    const store = await freshStore();
    const large = await submit(store, lines(200, 'large'));
    const put = store.put.bind(store);
    store.put = async (key, body) => {
      if (key.endsWith(`${large}/plan.json`)) {
        const small = await submit(store, lines(2, 'small'));
        await vi.waitUntil(async () => (await jobStatus(store, small)).report, { timeout: 20_000 });
      }
      return put(key, body);
    };
    const generator = new StandIn();
    await serveAll(store, async () => generator);
    expect(orderOf(generator)).toEqual(['small', 'large']);
  });

  it('reads as little for each job with many queued as with few', async () => {
    async function readsForEach(count) {
      const store = await freshStore();
      for (const text of lines(count)) await submit(store, [text]);
      const get = vi.spyOn(store, 'get');
      const [stop, model] = [new AbortController(), new LoadedModel(async () => new StandIn())];
      const serving = serveJobs(store, {
        run: (task, watch) => model.run(store, task, watch),
        signal: stop.signal,
        onError() {},
      });
      await vi.waitUntil(async () => (await store.names('active')).length === 0, { timeout: 100_000 });
      stop.abort();
      await serving;
      return get.mock.calls.length / count;
    }
    expect(await readsForEach(40)).toBeLessThan(1.5 * (await readsForEach(4)));
  });

  it('fails a job whose model does not load, and goes on', async () => {
    const store = await freshStore();
    const ids = await Promise.all(models.map((model) => submit(store, ['a'], { models: [model] })));
    await serveAll(store, async ({ pinned }) =>
      pinned.name === 'one' ? Promise.reject(new Error('no weights')) : new StandIn(),
    );
    const statuses = await Promise.all(ids.map((id) => jobStatus(store, id)));
    expect(statuses).toMatchObject([
      { state: 'failed', error: expect.stringContaining('no weights') },
      { state: 'done' },
    ]);
  });
});
