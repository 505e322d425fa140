import { gzipSync, createDeflateRaw } from 'node:zlib';
import { buffer } from 'node:stream/consumers';
import { Readable } from 'node:stream';
import { Zip, ZipPassThrough } from 'fflate';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { encodeRecords } from '#corpus';
import { rowPageSchema, servedStatusSchema } from '#schemas';
import { readyTasks, runTask } from '#jobs';
import { lines, submit } from '../support/jobs.js';
import { StandIn } from '../support/stand-in.js';
import { model, quick, startServer } from './server.js';

let server;
beforeAll(async () => void (server = await startServer(['--threads', '1', '--max-file-bytes', '12000000'])));
afterAll(() => server.stop());

const post = (job, headers?) => server.call('POST', '/v1/jobs', { ...quick, ...job }, headers);
const get = (id, rest = '') => server.call('GET', `/v1/jobs/${id}${rest}`);
const csv = 'id,text\n007,The wall fell.\n007,\nb,=1+1\n';

describe('a job', () => {
  it('goes from texts to events, rows and a report that match the schemas', async () => {
    const { status, headers, json } = await post({ texts: ['One.', '', 'Two.'], priority: 3 });
    expect([status, headers.location]).toEqual([201, `/v1/jobs/${json.id}`]);
    const events = await get(json.id, '/events');
    expect(events.headers['content-type']).toMatch(/^text\/event-stream/);
    const last = servedStatusSchema.parse(JSON.parse(events.text.trim().split('data: ').at(-1)));
    expect(last).toMatchObject({ state: 'done', priority: 3, settings: { precision: 'int8' }, report: { rows: 3 } });
    const page = rowPageSchema.parse((await get(json.id, '/rows?offset=1&limit=5&candidates=true')).json);
    expect(page).toMatchObject({ ready: 3, total: 3, rows: [{ flags: ['empty'] }, { position: 2, source: 'Two.' }] });
    expect(page.rows[1].segments[0].candidates[0].text).toBe(page.rows[1].translation);
    expect(events.text + (await server.call('GET', '/v1/jobs')).text).not.toContain(model);
  });

  it('is the same from a body, a zipped body and a form', async () => {
    const form = new FormData();
    form.set('file', new Blob([csv]), 'tafel š.csv');
    const sent = await (await fetch(`${server.url}/v1/files`, { method: 'POST', body: form })).json();
    expect(sent).toMatchObject({ name: 'tafel š.csv', bytes: csv.length });
    const files = [sent.id, await server.upload('a.csv', csv), await server.upload('a.csv.gz', gzipSync(csv))];
    const answers = [];
    for (const file of files) answers.push(await post({ file }));
    expect(answers.map(({ status, json }) => [status, json.id])).toEqual(
      [201, 200, 200].map((s) => [s, answers[0].json.id]),
    );
  });

  it('is read from an upload that says it is JSON, and from a workbook', async () => {
    const sent = await server.call('POST', '/v1/files?name=a.jsonl', '{"text":"a"}\n{"text":"b"}\n', {
      'content-type': 'application/json',
    });
    expect((await server.finished({ file: sent.json.id })).report.rows).toBe(2);
    const workbook = await buffer(encodeRecords([[{ text: 'a' }]], 'xlsx', { columns: ['text'] }));
    expect((await server.finished({ file: await server.upload('a.xlsx', workbook) })).report.rows).toBe(1);
  });

  it('is not changed by a repeat of its Idempotency-Key, which refuses other content', async () => {
    const key = { 'idempotency-key': '../once' };
    const first = await post({ texts: ['keyed'], priority: 1 }, key);
    expect(await post({ texts: ['keyed'], priority: 2 }, key)).toMatchObject({
      status: 200,
      json: { id: first.json.id, priority: 1 },
    });
    expect((await post({ texts: ['other'] }, key)).status).toBe(409);
  });

  it('is selected again, and then deleted with all that it stored', async () => {
    const { id } = await server.finished({ texts: ['select me'] });
    await server.client.select(id, 'jaccard');
    expect((await server.client.watch(id)).report.utility).toBe('jaccard');
    await server.client.delete(id);
    for (const rest of ['', '/events', '/rows', '/results']) expect((await get(id, rest)).status).toBe(404);
    expect(await (await server.store()).names(`jobs/${id}`)).toEqual([]);
  });

  it('gives the rows that are ready, and a file of them only when asked', async () => {
    const store = await server.store();
    const id = await submit(store, lines(600), { attended: true });
    const generator = new StandIn();
    for (let round = 0; round < 4; round++) {
      const tasks = (await readyTasks(store, id, 100)).filter((task) => !task.window);
      for (const task of tasks) await runTask(store, task, { generator: async () => generator });
    }
    expect((await get(id)).json).toMatchObject({
      state: 'running',
      rate: expect.any(Number),
      secondsLeft: expect.any(Number),
    });
    expect((await get(id, '/rows?offset=510')).json).toMatchObject({ ready: 512, total: 600, rows: { length: 2 } });
    expect((await get(id, '/results?format=txt')).status).toBe(409);
    expect((await get(id, '/results?format=txt&partial=true')).text.split('\n')).toHaveLength(513);
    await expect(server.client.select(id, 'chrf')).rejects.toMatchObject({ status: 409 });
    const watching = server.client.watch(id);
    await server.client.cancel(id);
    expect((await watching).state).toBe('cancelled');

    // The stand-in's model is nowhere, so the server fails the job when it takes it up.
    await server.client.retry(id);
    const failed = await server.client.watch(id);
    expect(failed).toMatchObject({ state: 'failed', error: expect.stringContaining('no folder') });
    expect(JSON.stringify(failed)).not.toContain('/models/');
  });

  it('says that it exists when it is submitted again, and is made again when a part of it is lost', async () => {
    const { id } = await server.finished({ texts: ['lose me'], name: 'first' });
    expect((await post({ texts: ['lose me'], name: 'second' })).json).toMatchObject({
      id,
      name: 'first',
      existed: true,
    });
    const [{ text }, store] = [await get(id, '/results'), await server.store()];
    for await (const { key } of store.list(`jobs/${id}`)) if (key.includes('/rows/')) await store.delete(key);
    await get(id, '/results');
    await server.client.watch(id);
    expect((await get(id, '/results')).text).toBe(text);
  });

  it('keeps its name as text in the download header', async () => {
    const { id } = await server.finished({ texts: ['named'], name: '../ṭuppum"\r\nSet-Cookie: a=b.csv' });
    const { headers, text } = await get(id, '/results?format=csv');
    expect(headers['set-cookie']).toBeUndefined();
    expect(headers['content-disposition']).toMatch(/^attachment; .*%E1%B9%ADuppum%22__Set-Cookie.*\.translated\.csv$/);
    expect([headers['content-type'], text.split('\n')[0]]).toEqual([
      'text/csv; charset=utf-8',
      'id,translation,confidence,flags',
    ]);
  });
});

/** One part of 300 MB of spaces, whose header states no size. */
async function workbookBomb() {
  const spaces = Buffer.alloc(1e6, ' ');
  const deflated = await buffer(Readable.from(Array(300).fill(spaces)).pipe(createDeflateRaw({ level: 1 })));
  const chunks = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  const part = Object.assign(new ZipPassThrough('xl/workbook.xml'), { compression: 8 });
  zip.add(part);
  part.push(deflated, true);
  zip.end();
  return Buffer.concat(chunks);
}

describe('refusals', () => {
  const samples = (count) => ({ searches: [{ type: 'sample', count }] });
  it.each([
    ['a folder as a model', { models: [model] }, 400, /Choose from: gone, tiny/],
    ['a Hugging Face id', { models: ['google-t5/t5-small'] }, 400, /no model/],
    ['a path to a manifest', { models: ['../models/tiny'] }, 400, /no model/],
    ['an adapter', { adapter: model }, 400, /adapter/],
    ['a path as the memory', { memory: '../jobs' }, 400, /memory: expected the id/],
    ['a path as the recipe', { recipe: './recipe.json' }, 400, /recipe: expected one of/],
    ['a path as the object', { texts: undefined, object: model }, 403, /KARUM_INPUT_PREFIXES/],
    ['an unknown upload', { texts: undefined, file: `${Date.now()}-${'0'.repeat(32)}` }, 400, /no upload/],
    ['two inputs', { object: 's3://a/b' }, 400, /exactly one/],
    ['no model', { models: [] }, 400, /nothing to translate with/],
    ['too many candidates', { recipe: samples(257) }, 413, /limit of 256/],
    ['too many tokens', { recipe: { ...samples(1), minNewTokens: 2049 } }, 413, /limit of 2048/],
    ['too long a row', { texts: ['a', 'b'.repeat(100_001)] }, 413, /row 2: .* limit of 100000/],
    ['too large a body', { texts: ['b'.repeat(4_000_001)] }, 413, /limit of 4000000/],
    ['a model that the server cannot read', { models: ['gone'] }, 500, /its model gone: There is no folder …,/],
  ])('meet %s', async (_, job, statusCode, message) => {
    expect((await post({ texts: ['a'], ...job })).json).toEqual({
      statusCode,
      message: expect.stringMatching(message),
    });
  });

  it.each([
    ['bomb.txt.gz', () => gzipSync(Buffer.alloc(5e7, 'a\n')), 413, /over the limit of 12000000 bytes/],
    ['blank.txt.gz', () => gzipSync(Buffer.alloc(6e6, '\n')), 413, /limit of 5000000 rows/],
    ['bomb.xlsx', workbookBomb, 413, /200 MB when unzipped/],
    ['late.jsonl', () => `${'{"text":"a"}\n'.repeat(20_000)}{}\n`, 400, /^late.jsonl, record 20001/],
    ['../../latin.csv', () => Buffer.from('text\nMünze\n', 'latin1'), 400, /^latin.csv, line 2: .* not UTF-8/],
  ])('meet the file %s, and no job is made', async (name, content, statusCode, message) => {
    const { total } = await server.client.list();
    const { json } = await post({ file: await server.upload(name, await content()) });
    expect(json).toEqual({ statusCode, message: expect.stringMatching(message) });
    expect((await server.client.list()).total).toBe(total);
  });

  it('meet an upload over the limit, whether or not it states its size', async () => {
    const stated = await server.call('POST', '/v1/files', undefined, { 'content-length': 12_000_001 });
    expect(stated.status).toBe(413);
    const streamed = server.client.upload('a.txt', () => Readable.from(Array(30).fill(Buffer.alloc(1e6))));
    await expect(streamed).rejects.toMatchObject({ status: 413 });
  });

  const form = { 'content-type': 'multipart/form-data; boundary=b' };
  const part = '--b\r\nContent-Disposition: form-data; name="f"; filename="a.txt"\r\n\r\ntext\r\n';
  it.each([
    ['POST', '/v1/jobs', '{"texts":', { 'content-type': 'application/json' }, 400, /JSON/],
    ['POST', '/v1/jobs', 'texts=a', {}, 400, /Content-Type: application\/json/],
    ['POST', '/v1/files', '--b--\r\n', form, 400, /no file/],
    ['POST', '/v1/files', part, form, 400, /broke off/],
    ['POST', '/v1/files', `${part}${part}--b--\r\n`, form, 400, /several files/],
    ['GET', '/v1/jobs?limit=1001', undefined, {}, 400, /limit/],
    ['GET', '/v1/jobs/..%2Fuploads', undefined, {}, 404, /no job/],
    ['GET', '/v1/jobs/%E0', undefined, {}, 400, /decode/],
    ['DELETE', '/v1/files/..%2Fjobs', undefined, {}, 400, /expected the id/],
  ])('meet %s %s with the body %j', async (method, path, body, headers, statusCode, message) => {
    expect((await server.call(method, path, body, headers)).json).toEqual({
      statusCode,
      message: expect.stringMatching(message),
    });
  });
});

describe('with no token', () => {
  it.each([
    [{ host: 'localhost:1' }, 200],
    [{ host: '[::1]:1', origin: 'http://[::1]:1' }, 200],
    [{ host: 'rebound.example' }, 403],
    [{ host: '127.0.0.1.example' }, 403],
    [{ origin: 'https://elsewhere.example' }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ origin: 'null' }, 403],
  ])('the headers %j get %i', async (headers, status) => {
    expect((await server.call('GET', '/v1/jobs', undefined, headers)).status).toBe(status);
  });
});

it('describes its routes from the schemas, and has probes and metrics', async () => {
  const { paths } = (await server.call('GET', '/docs-json')).json;
  const { schema } = paths['/v1/jobs'].post.requestBody.content['application/json'];
  const kindOfJob = { properties: { priority: { minimum: -10, maximum: 10 } } };
  expect(schema.oneOf).toMatchObject([kindOfJob, kindOfJob]);
  expect(paths['/v1/jobs/{id}/results'].get.parameters.map(({ name }) => name)).toContain('format');
  for (const path of ['/docs', '/healthz', '/readyz']) expect((await server.call('GET', path)).status).toBe(200);
  expect((await server.call('GET', '/metrics')).text).toMatch(/karum_http_request_seconds_count{.*route="\/docs"/);
  expect(await server.client.models()).toMatchObject(
    ['gone', 'tiny'].map((name) => ({ name, prefix: '', workers: 1 })),
  );
});
