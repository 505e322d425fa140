import { rmSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { InputError } from '#errors';
import { serverLimits } from '#schemas';
import { fileOf, freshStore, gate, largeModel, lines, outputOf, rowsOf } from '../../../../test/support/jobs.js';
import { run, settingsOf, submit, translated, untilAborted } from '../../../../test/support/jobs.js';
import { StandIn } from '../../../../test/support/stand-in.js';
import { activeJobs, cancelJob, deleteJob, JobStateError, jobStatus, listJobs, retryJob } from '#jobs';
import { reselectJob } from '../retry.js';
import { readyTasks, runTask, sweepDeleted, UnknownJobError } from '#jobs';
import { runJob } from '../runner/run-job.js';

const keysOf = async (store) => (await Readable.from(store.list('')).toArray()).map(({ key }) => key);
const pinnedWith = (change) => ({ models: [{ ...largeModel(), pinned: { ...largeModel().pinned, ...change } }] });
const unused = new StandIn({ before: () => Promise.reject(new Error('the model must not run')) });

describe('submitting', () => {
  it('gives another job for each change that shapes the output', async () => {
    const store = await freshStore();
    const options = [{ seed: 1 }, { prefix: 'x' }, { preset: 'chinese' }, { recipe: 'beam' }, { utility: 'chrf' }];
    options.push({ precision: 'float32' }, { split: 'never' }, { segmentBytes: 99 }, { quotes: false });
    const changes = [
      {},
      ...options.map((change) => ({ options: change })),
      pinnedWith({ digest: 'a'.repeat(64) }),
      ...['b', 'c'].map((letter) => pinnedWith({ adapter: { id: 'lora', digest: letter.repeat(64) } })),
      ...['b', 'c'].map((target) => ({ memory: fileOf('pairs.csv', `source,translation\na,${target}\n`) })),
    ];
    const ids = await Promise.all([submit(store, ['b']), ...changes.map((change) => submit(store, ['a'], change))]);
    expect(new Set(ids).size).toBe(ids.length);
  });

  it('gives the same job for the same content elsewhere, and keeps its own copy', async () => {
    const store = await freshStore();
    const [input, memory] = [fileOf('a.txt', 'wall\n'), fileOf('m.csv', 'source,translation\nwall,Mauer\n')];
    const id = await submit(store, input, { models: [], memory });
    expect(await submit(store, fileOf('b.txt.gz', gzipSync('wall\n')), { models: [], memory })).toBe(id);
    writeFileSync(input, 'tower\n');
    rmSync(memory);
    await run(store, id);
    expect(await outputOf(store, id, 'txt')).toBe('Mauer\n');
  });

  it('keeps the first name, and is the same job whichever columns are kept', async () => {
    const store = await freshStore();
    const table = 'id,text,note\n1,wall,-19\n';
    const id = await submit(store, fileOf('theirs.csv', table));
    await run(store, id);
    expect(await outputOf(store, id, 'csv')).toMatch(/^id,translation,confidence,flags\n/);
    expect(await submit(store, fileOf('mine.csv', table), { name: 'mine', options: { keepColumns: true } })).toBe(id);
    expect(await jobStatus(store, id)).toMatchObject({ name: 'theirs.csv', state: 'done' });
    expect(await outputOf(store, id, 'csv')).toMatch(
      /^id,source,translation,confidence,flags,note\n1,wall,WALL,.*,-19\n$/,
    );
  });

  it('runs no model for a job that differs from another only in its utility', async () => {
    const { store, id } = await translated(lines(40));
    const other = await submit(store, lines(40), { options: { utility: 'difflib' } });
    await runJob(store, other, { openGenerator: () => Promise.reject(new Error('no model is to load')) });
    await deleteJob(store, id);
    expect(await outputOf(store, other)).toBe(
      (await translated(lines(40), { options: { utility: 'difflib' } })).output,
    );
  });

  it('refuses to choose in a job of another selection version, and a retry needs no model', async () => {
    const store = await freshStore();
    const settings = settingsOf();
    settings.versions = { ...settings.versions, selection: 0 };
    const id = await submit(store, ['a'], { settings });
    await expect(run(store, id)).rejects.toThrow('translates differently');
    await retryJob(store, id);
    expect((await run(store, id, unused)).upgraded).toEqual({ selection: settingsOf().versions });
  });

  it('changes nothing when an idempotency key is repeated, and refuses the key for other content', async () => {
    const store = await freshStore();
    const id = await submit(store, ['a'], { idempotencyKey: '../k' });
    await cancelJob(store, id);
    expect(await submit(store, ['a'], { idempotencyKey: '../k' })).toBe(id);
    expect((await jobStatus(store, id)).state).toBe('cancelled');
    await expect(submit(store, ['b'], { idempotencyKey: '../k' })).rejects.toThrow(JobStateError);
  });

  it.each([
    [
      'an unknown column',
      () => [fileOf('a.csv', 'id,text\n1,a\n'), { options: { textColumn: 'body' } }],
      /no column "body"/,
    ],
    ['a file over the limit', () => [['a'.repeat(99)], { limits: { ...serverLimits, fileBytes: 50 } }], /limit of 50/],
    ['a file with only a header', () => [fileOf('a.csv', 'id,text\n')], /a.csv has no rows/],
    [
      'a kept column over the limit',
      () => [
        fileOf('a.csv', `text,note\na,${'b'.repeat(1e6)}\n`),
        { limits: serverLimits, options: { keepColumns: true } },
      ],
      /row 1: with its kept columns/,
    ],
    ['no model and no memory', () => [['a'], { models: [] }], /nothing to translate with/],
    ['a model with no prompt', () => [['a'], { models: [{ ...largeModel(), manifest: {} }] }], /--prefix/],
  ])('refuses %s and stores nothing', async (_, args, message) => {
    const store = await freshStore();
    await expect(submit(store, ...args())).rejects.toThrow(message);
    expect(await keysOf(store)).toEqual([]);
  });

  it('fails a job with a late fault in its input before any model runs', async () => {
    const store = await freshStore();
    const id = await submit(store, fileOf('in.jsonl', `${'{"text":"a"}\n'.repeat(20_000)}{}\n`));
    await expect(run(store, id, unused)).rejects.toThrow(InputError);
    expect(await jobStatus(store, id)).toMatchObject({
      state: 'failed',
      error: expect.stringContaining('record 20001'),
    });
  });
});

describe('a job that its submitter runs', () => {
  async function underWay() {
    const store = await freshStore();
    const id = await submit(store, lines(40), { attended: true });
    const [held, stop] = [gate(), new AbortController()];
    const before = (request) => (held.open(), request.signal.aborted || untilAborted(request));
    const running = run(store, id, new StandIn({ before }), { signal: stop.signal });
    await held.opened;
    async function interrupt() {
      stop.abort();
      await expect(running).rejects.toThrow('aborted');
    }
    return { store, id, interrupt, state: async () => (await jobStatus(store, id)).state };
  }

  it('shows as interrupted once it is interrupted, and one retry hands it to the services', async () => {
    const { store, id, interrupt, state } = await underWay();
    await retryJob(store, id);
    expect([await state(), await activeJobs(store)]).toEqual(['running', []]);
    await interrupt();
    expect(await jobStatus(store, id)).toMatchObject({ state: 'interrupted', secondsLeft: undefined });
    await retryJob(store, id);
    expect([await state(), await activeJobs(store)]).toMatchObject(['running', [{ id }]]);
  });

  it('shows as interrupted when its process has been silent for a minute', async ({ onTestFinished }) => {
    const { interrupt, state } = await underWay();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect(await state()).toBe('interrupted');
    await interrupt();
  });

  it('is finished by a second process when the first is interrupted', async () => {
    const { store, id, interrupt, state } = await underWay();
    let interrupted;
    await run(store, id, new StandIn({ before: () => (interrupted ??= interrupt()) }));
    expect(await state()).toBe('done');
    expect(await store.names(`jobs/${id}`)).not.toContain('attendance.json');
  });
});

describe('controlling', () => {
  it('stops a cancelled job in mid-call, keeps its partial results, and resumes it on retry', async () => {
    const store = await freshStore();
    const id = await submit(store, lines(700));
    const held = gate();
    const before = (request) => request.sources.includes('line number 699') && (held.open(), untilAborted(request));
    const running = run(store, id, new StandIn({ before }));
    await held.opened;
    await expect
      .poll(() => jobStatus(store, id), { timeout: 30_000 })
      .toMatchObject({
        state: 'running',
        rows: { done: 512, total: 700 },
        generated: [{ model: 'large', done: 688, total: 700 }],
        reduced: { done: 688, total: 700 },
        rate: expect.any(Number),
        secondsLeft: expect.any(Number),
      });
    await cancelJob(store, id);
    await expect(running).rejects.toThrow('cancelled');
    expect([await activeJobs(store), await readyTasks(store, id, 9)]).toEqual([[], []]);
    expect(await rowsOf(store, id)).toHaveLength(512);
    await retryJob(store, id);
    expect(await activeJobs(store)).toHaveLength(1);
    await run(store, id);
    expect(await outputOf(store, id)).toBe((await translated(lines(700))).output);
  });

  it('generates only the failed rows on each retry', async () => {
    const failing = (...sources) =>
      new StandIn({ outcome: (s) => (sources.includes(s) ? { error: 'no' } : undefined) });
    const { store, id } = await translated(lines(600), { generator: failing('line number 3', 'line number 599') });
    for (const [generator, asked] of [
      [failing('line number 3'), ['line number 3', 'line number 599']],
      [failing(), ['line number 3']],
      [failing(), []],
    ]) {
      await retryJob(store, id);
      await run(store, id, generator);
      expect(generator.sources.sort()).toEqual(asked);
    }
    expect(await outputOf(store, id)).toBe((await translated(lines(600))).output);
  });

  it('selects again with no model, and goes back when the job is submitted again', async () => {
    const { store, id, output } = await translated(lines(40));
    await reselectJob(store, id, 'difflib');
    await expect(reselectJob(store, id, 'chrf')).rejects.toThrow(JobStateError);
    await run(store, id, unused);
    expect(await outputOf(store, id)).toBe((await translated(lines(40), { options: { utility: 'difflib' } })).output);
    expect(await outputOf(store, id)).not.toBe(output);
    await submit(store, lines(40));
    expect(await outputOf(store, id)).toBe(output);
  });

  it('leaves only a tombstone after a late writer, and lets the same job be submitted again', async () => {
    const store = await freshStore();
    const id = await submit(store, ['a']);
    await runTask(store, { stage: 'plan', job: id });
    const [task] = await readyTasks(store, id, 1);
    let again;
    async function before() {
      await deleteJob(store, id);
      again = await submit(store, ['a']);
    }
    expect(await runTask(store, task, { generator: async () => new StandIn({ before }) })).toBe(false);
    await expect(jobStatus(store, id)).rejects.toThrow(UnknownJobError);
    expect((await run(store, again)).rows).toBe(1);
    await activeJobs(store);
    expect((await keysOf(store)).filter((key) => !key.includes(again) && !key.startsWith('pools/'))).toEqual([
      `deleted/${id}`,
    ]);
    await store.put(`jobs/${id}/pools/left-by-a-killed-writer`, '');
    await sweepDeleted(store);
    expect(await store.names('jobs')).toEqual([again]);
  });

  it.each(['..', '', '../jobs', 'f'.repeat(16)])('knows no job %j', async (id) => {
    const { store } = await translated(['a']);
    for (const act of [jobStatus, cancelJob, deleteJob]) await expect(act(store, id)).rejects.toThrow(UnknownJobError);
  });

  it.each([
    ['{"format":1,"id":', /job.json .* is damaged/],
    ['{"format":1,"id":7}', /job.json .* is damaged/],
    ['{"format":2}', /has format 2.*Upgrade/],
  ])('names a record that reads %s, and goes on with the other jobs', async (content, message) => {
    const store = await freshStore();
    const [bad, good] = [await submit(store, ['a']), await submit(store, ['b'], { name: 'mine' })];
    await store.put(`jobs/${bad}/job.json`, content);
    await expect(jobStatus(store, bad)).rejects.toThrow(message);
    expect(await listJobs(store)).toMatchObject({
      total: 2,
      jobs: [{ id: good, name: 'mine', state: 'planning' }],
      damaged: [{ id: bad, error: expect.stringMatching(message) }],
    });
    expect(await activeJobs(store)).toMatchObject([{ id: good }]);
    await deleteJob(store, bad);
    expect(await store.names('jobs')).toEqual([good]);
  });
});
