// Stores as each release wrote them. `node test/record/store.js VERSION` adds one.
import { readdirSync, readFileSync } from 'node:fs';
import { beforeEach, describe, expect, it } from 'vitest';
import { rowsQuerySchema } from '#schemas';
import { jobStatus, listJobs, retryJob } from '#jobs';
import { reselectJob } from '#translation';
import { readPage } from '#review';
import { freshStore, rowsOf, run } from '../support/jobs.js';
import { startKarum } from '../support/karum.js';
import { StandIn } from '../support/stand-in.js';

const folder = new URL('../fixtures/stores/', import.meta.url);

describe.each(readdirSync(folder))('the store of %s', (name) => {
  const { id, objects, rows, others = {} } = JSON.parse(readFileSync(new URL(name, folder), 'utf8'));
  let store;
  beforeEach(async () => {
    store = await freshStore();
    for (const [key, text] of Object.entries(objects)) await store.put(key, text);
  });
  const karum = (...args) => startKarum(args, { env: { KARUM_STORE: store.location } }).ended;

  it('gives its job whole, with the candidates, the correction and the scores', async () => {
    expect(await rowsOf(store, id, { candidates: true })).toMatchObject(rows);
    expect(await jobStatus(store, id)).toMatchObject({
      state: 'done',
      report: { rows: rows.length, scores: { chosen: { chrf: expect.any(Number) } } },
    });
  });

  it('is listed and written out by the command', async () => {
    expect((await karum('jobs', 'list')).stdout).toMatch(new RegExp(`^${id} +done`, 'm'));
    expect((await karum('jobs', 'results', id)).stdout).toBe(rows.map((row) => `${row.translation}\n`).join(''));
  });

  it('lists every job in the state that it had, with its rows', async () => {
    const { jobs, damaged } = await listJobs(store);
    const states = Object.fromEntries(jobs.map((job) => [job.id, job.state]));
    expect(states).toEqual(
      Object.fromEntries([[id, 'done'], ...Object.values(others).map((job) => [job.id, job.state])]),
    );
    expect(damaged).toEqual([]);
    for (const job of Object.values(others)) expect(await rowsOf(store, job.id)).toEqual(job.rows);
  });

  it.each(Object.keys(others))(
    'has its %s job finished by a retry, in one version and with its corrections',
    async (what) => {
      const job = others[what];
      const refusal = await run(store, job.id).then(
        () => '',
        ({ message }) => message,
      );
      expect(refusal.includes(`karum jobs retry ${job.id}`)).toBe(/planning|running/.test(job.state));
      const draws = [{ text: 'anew', logProb: -1, tokens: 2, from: 'beam' }];
      await retryJob(store, job.id);
      const report = await run(store, job.id, new StandIn({ outcome: () => ({ draws }) }));
      const segments = (await rowsOf(store, job.id)).flatMap((row) => row.segments);
      const before = job.rows.flatMap((row) => row.segments);
      const isGenerated = !['finished', 'retried', 'assembled'].includes(what);
      expect(report.flags.failed).toBe(0);
      expect(new Set(segments.map((segment) => (segment.machine ?? segment).translation === 'anew'))).toEqual(
        new Set([isGenerated]),
      );
      expect(
        segments
          .slice(0, before.length)
          .map(({ source, corrected, translation }) => [source, corrected && translation]),
      ).toEqual(before.map(({ source, corrected, translation }) => [source, corrected && translation]));
    },
  );

  it('is searched as the page does it', async () => {
    const page = await readPage(store, id, rowsQuerySchema.parse({ search: 'limped' }));
    expect(page.rows.map(({ position }) => position)).toEqual([2]);
  });

  it('is selected again from its pools, with no model, and keeps its correction', async () => {
    const generator = new StandIn();
    await reselectJob(store, id, 'chrf');
    await run(store, id, generator);
    expect(generator.requests).toEqual([]);
    expect((await rowsOf(store, id))[2].translation).toContain('Two donkeys limped.');
  });
});
