import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { run, submit } from '../support/jobs.js';
import { recordsOf, startKarum } from '../support/karum.js';
import { freshEnv, startServer } from './server.js';

const authorization = 'Bearer secret';
let server, id;
const segment = (position, action) => `/v1/jobs/${id}/rows/${position}/segments/0/${action}`;

beforeAll(async () => {
  server = await startServer([], freshEnv({ KARUM_API_TOKEN: 'secret' }));
  const store = await server.store();
  id = await submit(store, ['the wall fell', 'the gate stood'], { attended: true });
  await run(store, id);
});
afterAll(() => server.stop());

it('previews the segments that the job will have, and makes no job', async () => {
  const file = await server.upload(
    'in.csv',
    'oare_id,note,transliteration\nx,y,"a-na sza2-lim qi2-bi4-ma um-ma i-di2-ma"\n',
  );
  const request = { file, models: ['tiny'], preset: 'akkadian', segmentBytes: 30 };
  const preview = await server.client.preview(request);
  expect(preview).toMatchObject({ idColumn: 'oare_id', textColumn: 'transliteration', columns: { length: 3 } });
  expect(preview.rows[0].segments[0].normalised).toContain('šá-lim');
  expect((await server.client.list()).total).toBe(1);
  const { rows } = await server.client.page((await server.finished(request)).id);
  expect(preview.rows[0].segments.map(({ source }) => source)).toEqual(rows[0].segments.map(({ source }) => source));
});

it("gives a segment's pairwise scores", async () => {
  const { candidates, scores } = await server.client.pool(id, { position: 0, segment: 0 });
  expect(candidates.map(({ text }) => text)).toEqual(['THE WALL FELL', 'the wall fell 0']);
  // The two share no letter in the same case, and terms that judge one candidate alone are left out.
  expect(scores.flat().map(Math.round).join(' ')).toBe('100 0 0 100');
});

it('keeps a correction through a restart, for the results, the labels and the histogram', async () => {
  const { client, env } = server;
  await client.correct(id, { position: 1, segment: 0 }, ' Das Tor hielt. ');
  await server.stop('SIGKILL');
  await server.start();
  const karum = async (...args) => (await startKarum(args, { env }).ended).stdout;
  expect(await karum('jobs', 'results', id)).toBe('THE WALL FELL\nDas Tor hielt.\n');
  const labels = await karum('label', id);
  expect(recordsOf(labels).map(({ origin }) => origin)).toEqual(['model', 'human']);
  expect(await client.labels(id, {}, text)).toBe(labels);
  const { atLeast, ...counts } = await client.histogram(id);
  expect([counts, atLeast[0], atLeast[100]]).toEqual([{ segments: 2, corrected: 1 }, 1, 0]);
  expect((await client.withdrawCorrection(id, { position: 1, segment: 0 })).translation).toBe('THE GATE STOOD');
});

it.each([
  ['PUT', () => segment(0, 'correction'), { translation: ' ' }, 'write a translation'],
  ['PUT', () => segment(9, 'correction'), { translation: 'x' }, 'no translated row'],
  ['PUT', () => segment(0, 'correction'), { translation: 'x', replaces: -1 }, 'replaces'],
  ['DELETE', () => segment(0, 'correction?replaces=last'), undefined, 'replaces'],
  ['GET', () => segment(9, 'history'), undefined, 'no translated row'],
  ['GET', () => `/v1/jobs/${id}/segments?from=12`, undefined, 'POSITION.SEGMENT'],
  ['GET', () => segment(-1, 'pool'), undefined, 'position'],
  ['GET', () => `/v1/jobs/${id}/rows?sort=length`, undefined, 'sort'],
  ['GET', () => `/v1/jobs/${id}/labels?format=txt`, undefined, 'format'],
])('refuses a bad %s with its cause (%#), and any without the token', async (method, path, body, cause) => {
  expect(await server.call(method, path(), body, { authorization })).toMatchObject({
    status: 400,
    text: expect.stringContaining(cause),
  });
  expect((await server.call(method, path(), body)).status).toBe(401);
});

it('compares two jobs, and trains on one, through the client', async () => {
  const { client } = server;
  const store = await server.store();
  const other = await submit(store, ['the wall fell', 'the gate stood'], {
    attended: true,
    options: { prefix: 'so ' },
  });
  await run(store, other);
  expect(await client.compare(id, other)).toEqual({ rows: 2, segments: 2, differing: 2 });
  expect((await client.differences(id, other, { offset: 1 })).differences).toMatchObject([
    { position: 1, first: { translation: 'THE GATE STOOD' }, second: { translation: 'SO THE GATE STOOD' } },
  ]);

  await expect(client.train(other, { model: 'tiny' })).rejects.toThrow('nothing to train on');
  const { job, created } = await client.train(other, { model: 'tiny', minConfidence: 0, steps: 1 });
  expect([job.kind, created]).toEqual(['train', true]);
  await client.delete(job.id);
});

it('serves the page to anyone, under a policy that allows nothing inline', async () => {
  const { status, headers } = await server.call('GET', '/');
  expect([status, headers['cache-control']]).toEqual([200, 'no-store']);
  expect(headers['content-security-policy']).toMatch(/^default-src 'self'(?!.*unsafe)/);
});
