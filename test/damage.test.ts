// Removes, empties, truncates and flips bytes in each kind of stored object, at each point of a job's life.
import { cpSync } from 'node:fs';
import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { listJobs, openUpload, readyTasks, retryJob, runTask, saveUpload } from '#jobs';
import { correctSegment, openResults, readPage } from '#review';
import { fileOf, freshStore, outputOf, run, submit, translated } from './support/jobs.js';
import { StandIn } from './support/stand-in.js';

const input = fileOf('in.csv', 'id,text,note\na,The wall fell.,7\nb,kk,8\nc,lost words,9\n');
const memory = fileOf('pairs.csv', 'source,translation\nlost words,Verlorenes\n');
const submission = { options: { keepColumns: true }, memory, idempotencyKey: 'key' };
const failingOn = (pattern) =>
  new StandIn({ outcome: (source) => (pattern.test(source) ? { error: 'no' } : undefined) });
const generator = () => failingOn(/lost/);

const harms = {
  removed: () => undefined,
  emptied: () => Buffer.alloc(0),
  truncated: (bytes, at) => bytes.subarray(0, at % bytes.length),
  flipped: (bytes, at) =>
    Buffer.from(bytes.map((byte, i) => (i === at % bytes.length ? byte ^ (1 << (at % 7)) : byte))),
};
const places = await fc.sample(fc.noBias(fc.nat()), { numRuns: 1000 });

const keysOf = async (store) => (await Readable.from(store.list('')).toArray()).map(({ key }) => key);
const kindOf = (key) => key.replace(/[\da-f]{8,}|\d/g, '');

/** A copy of the store with one object harmed, for each kind of object and each harm. */
async function* damaged(whole, isWanted = (_key) => true) {
  const keys = new Map((await keysOf(whole)).filter(isWanted).map((key) => [kindOf(key), key]));
  for (const key of keys.values()) {
    for (const [harm, change] of Object.entries(harms)) {
      const store = await freshStore();
      cpSync(whole.location, store.location, { recursive: true });
      const bytes = change(await store.get(key), places.pop());
      await (bytes ? store.put(key, bytes) : store.delete(key));
      yield { store, key, what: `${key}, ${harm}` };
    }
  }
}

/** A job is there while it has its record, and done while it has its report. */
const isNamed = ({ message }, key) =>
  message.includes(key) || /job.json .*no job|report.* is not done/.test(`${key} ${message}`);
/** The objects that nothing else can give. */
const isOriginal = (key) => /\/(input|memory|job\.json|retries\/.*)$/.test(key);

describe('a finished, retried and corrected job', () => {
  let whole, id, expected;
  const read = async (store) => [
    (await openResults(store, id, { format: 'csv', partial: false })).layout.columns,
    await outputOf(store, id),
    await outputOf(store, id, 'csv'),
    await readPage(store, id, { search: 'wall' }),
  ];

  beforeAll(async () => {
    whole = await freshStore();
    id = await submit(whole, input, submission);
    await run(whole, id, failingOn(/kk|lost/));
    await retryJob(whole, id);
    await run(whole, id, generator());
    await correctSegment(whole, id, { position: 0, segment: 0 }, 'Die Mauer fiel.');
    expected = await read(whole);
  });

  it('reads right or names the object, and a retry makes again all that can be', async () => {
    const seen = new Set();
    for await (const { store, key, what } of damaged(whole)) {
      const first = await read(store).catch((error) => (isNamed(error, key) ? expected : error));
      expect({ what, first }).toEqual({ what, first: expected });
      const again = await retryJob(store, id)
        .then(() => run(store, id, generator()))
        .then(() => read(store))
        .catch((error) => (isOriginal(key) && isNamed(error, key) ? expected : error));
      expect({ what, again }).toEqual({ what, again: expected });
      seen.add(key.split('/').at(-2));
    }
    const kinds = [
      'index',
      'keys',
      'pools',
      'shards',
      'windows',
      'columns',
      'rows',
      'catalogues',
      'corrections',
      'retries',
      id,
    ];
    expect([...seen]).toEqual(expect.arrayContaining(kinds));
  });

  it('is alone in being named when its report is damaged', async () => {
    for await (const { store } of damaged(whole, (key) => key.includes('report.1'))) {
      const other = await submit(store, ['other']);
      const { jobs, damaged: named } = await listJobs(store);
      expect([jobs[0].id, ...jobs.slice(1), ...named]).toMatchObject([other, { id }]);
    }
  });

  it('shows a correction whose copies are both damaged as failed, refuses a download, and takes a new one', async () => {
    const store = await freshStore();
    cpSync(whole.location, store.location, { recursive: true });
    for (const key of await keysOf(store)) if (key.includes('corrections')) await store.put(key, '');
    const { rows } = await readPage(store, id, {});
    expect(rows.map(({ error }) => error)).toEqual([
      expect.stringMatching(/corrections.* is damaged/),
      undefined,
      undefined,
    ]);
    await expect(outputOf(store, id)).rejects.toThrow('Correct segment 0 of the row at position 0 again');
    await correctSegment(store, id, { position: 0, segment: 0 }, 'Die Mauer fiel.');
    expect(await outputOf(store, id)).toBe(expected[1]);
  });
});

it.each([
  ['is not planned', 0, /input|memory/],
  ['is planned', 1, /plan|windows|shards|memory/],
  ['has its pools', 2, /pools\/0/],
  ['has its results', 3, /results/],
  ['has its rows', 4, /rows/],
])('a job that %s ends right by itself, or when its file is submitted again', async (_, stages, pattern) => {
  const { output } = await translated(input, { ...submission, generator: generator() });
  const { store: whole, id } = await partlyRun(stages);
  for await (const { store, key, what } of damaged(whole, (key) => pattern.test(key))) {
    await run(store, id, generator()).catch(async (error) => {
      if (!isOriginal(key) || !isNamed(error, key)) throw error;
      await submit(store, input, { ...submission, idempotencyKey: undefined });
      await run(store, id, generator());
    });
    expect({ what, output: await outputOf(store, id) }).toEqual({ what, output });
  }
});

/** A job whose first `stages` stages have run. */
async function partlyRun(stages) {
  const store = await freshStore();
  const id = await submit(store, input, submission);
  for (let stage = 0; stage < stages; stage++) {
    for (const task of await readyTasks(store, id)) await runTask(store, task, { generator: async () => generator() });
  }
  return { store, id };
}

it('plans again when a plan that this process has read is lost', async () => {
  const { store, id } = await partlyRun(2);
  await store.delete(`jobs/${id}/plan.json`);
  expect(await readyTasks(store, id)).toMatchObject([{ stage: 'plan' }]);
});

it('ends right when a reduced shard is lost together with its pool', async () => {
  const { output } = await translated(input, { ...submission, generator: generator() });
  const { store, id } = await partlyRun(3);
  for (const key of await keysOf(store)) if (/pools|shards/.test(key)) await store.delete(key);
  await run(store, id, generator());
  expect(await outputOf(store, id)).toBe(output);
});

it('never takes a damaged upload for the file that was sent', async () => {
  const whole = await freshStore();
  const { id } = await saveUpload(whole, 'a.txt', Readable.from([Buffer.from('One.\nTwo.\n')]), 100);
  for await (const { store } of damaged(whole, (key) => key.endsWith('content'))) {
    await expect(openUpload(store, id)).rejects.toThrow(/content .* is damaged/);
  }
});
