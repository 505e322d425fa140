import { existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { cancelJob, getJob } from '#jobs';
import { correctSegment } from '#review';
import { scratchFolder, tinyCheckpoint } from '../support/checkpoints.js';
import { freshStore, largeModel, run, submit } from '../support/jobs.js';
import { startKarum } from '../support/karum.js';

let store, cache;
beforeEach(async () => {
  [store, cache] = [await freshStore(), scratchFolder()];
});

const karum = (...args) => startKarum(args, { env: { KARUM_STORE: store.location, KARUM_CACHE: cache } }).ended;
const free = (...args) => karum('storage', 'free', ...args);

function plant(...parts) {
  const path = join(...parts);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, 'content');
  return path;
}

async function jobOfEachState() {
  const ids = {};
  for (const state of ['done', 'corrected', 'cancelled', 'unfinished', 'damaged'])
    ids[state] = await submit(store, [state]);
  for (const id of [ids.done, ids.corrected]) await run(store, id);
  await correctSegment(store, ids.corrected, { position: 0, segment: 0 }, 'mine');
  await cancelJob(store, ids.cancelled);
  await store.put(`jobs/${ids.damaged}/job.json`, '{');
  const left = async () => {
    const names = await store.names('jobs');
    return Object.keys(ids).filter((state) => names.includes(ids[state]));
  };
  return { ids, left };
}

describe('karum storage', () => {
  it('counts each kind of thing', async () => {
    await jobOfEachState();
    await karum('models', 'pull', tinyCheckpoint());
    const { stdout } = await karum('storage');
    const lines = ['ended jobs +2', 'corrected jobs +1', 'unfinished jobs +1', 'converted models +1', 'in all +6'];
    for (const line of lines) expect(stdout).toMatch(new RegExp(`^${line} +[\\d.]+ MB$`, 'm'));
  });

  it('frees jobs that have ended, corrected ones only when asked, and never the others', async () => {
    const { ids, left } = await jobOfEachState();
    expect((await free('--jobs-older-than', '0', '--dry-run')).stdout).toContain(ids.done);
    expect(await left()).toHaveLength(5);
    await free('--jobs-older-than', '0');
    expect(await left()).toEqual(['corrected', 'unfinished', 'damaged']);
    await free('--jobs-older-than', '0', '--corrected');
    expect(await left()).toEqual(['unfinished', 'damaged']);
  });

  it('keeps a job that has changed of late', async () => {
    const { ids, left } = await jobOfEachState();
    const then = new Date(Date.now() - 8 * 24 * 3600e3);
    for await (const { key } of store.list(`jobs/${ids.done}`)) utimesSync(join(store.location, key), then, then);
    await free('--jobs-older-than', '7');
    expect(await left()).toEqual(['corrected', 'cancelled', 'unfinished', 'damaged']);
  });

  it("frees the models that no unfinished job uses, and leaves the store's jobs", async () => {
    await karum('models', 'pull', tinyCheckpoint());
    await run(store, await submit(store, ['done']));
    const { settings } = await getJob(store, await submit(store, ['waiting'], { models: [largeModel('busy')] }));
    const busy = `${settings.models[0].pinned.digest.slice(0, 32)}-int8-v1`;
    plant(cache, 'graphs', busy, 'weights');
    plant(cache, 's3', 'a'.repeat(64), 'config.json');
    await free('--cache');
    expect([readdirSync(join(cache, 'graphs')), readdirSync(join(cache, 's3'))]).toEqual([[busy], []]);
    expect(await store.names('jobs')).toHaveLength(2);
  });

  it("removes nothing of the user's that shares its folders, and follows no link", async () => {
    const outside = plant(scratchFolder(), 'thesis.txt');
    const theirs = [
      outside,
      plant(cache, 'notes.txt'),
      plant(cache, 'graphs', 'figures', 'one.png'),
      plant(cache, 's3', 'backup.sh'),
      plant(store.location, 'jobs', 'applications', 'letter.txt'),
      plant(store.location, 'uploads', '2019-photos', 'one.jpg'),
    ];
    symlinkSync(dirname(outside), join(cache, 's3', 'b'.repeat(64)));
    expect((await free('--cache', '--jobs-older-than', '0', '--corrected')).status).toBe(0);
    expect(theirs.filter((path) => !existsSync(path))).toEqual([]);
  });

  it.each([[[]], [['--cache', '--corrected']], [['--jobs-older-than', '-1']]])('refuses free %j', async (args) => {
    expect((await free(...args)).status).toBe(2);
  });
});
