import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { jobStatus } from '#jobs';
import { fileOf, lines } from '../support/jobs.js';
import { startKarum } from '../support/karum.js';
import { freePort } from '../support/servers.js';
import { freshEnv, quick, startServer } from './server.js';

let server;
beforeAll(async () => void (server = await startServer(['--threads', '1'])));
afterAll(() => server.stop());

const local = freshEnv();
const here = (args, input?) => startKarum(args, { env: local, input }).ended;
const there = (args, input?) => startKarum([...args, '--server', server.url], { env: freshEnv(), input }).ended;
const tiny = ['--model', 'tiny', '--recipe', fileOf('recipe.json', JSON.stringify(quick.recipe))];
const pairs = fileOf('pairs.csv', 'id,text,translation,note\n007,The wall fell.,Die Mauer fiel.,=1\n007,,,\n');
const jobIn = ({ stderr }) => /job ([\da-f]+)/i.exec(stderr)[1];

describe('karum translate --server', () => {
  it.each([
    ['a table', 0, [pairs, ...tiny, '--keep-columns', '--reference-column', 'translation', '--format', 'csv']],
    ['a memory', 0, [pairs, '--memory', pairs, '--format', 'jsonl']],
    ['a failed row', 3, ['-', ...tiny, '--split', 'never', '--n-best', '2'], `a\n${'long '.repeat(2000)}\n`],
    ['a missing file', 2, ['no-such-file.txt', ...tiny]],
    ['a memory with no pair', 2, [pairs, '--memory', fileOf('empty.csv', 'text,translation\na,\n')]],
  ])('equals a local run for %s', async (_, status, args, input) => {
    const runs = await Promise.all([here, there].map((run) => run(['translate', ...args], input)));
    const [mine, theirs] = runs.map((run) => ({ ...run, stderr: /Done: [^]*|karum: /.exec(run.stderr)[0] }));
    expect(theirs).toEqual({ ...mine, status });
    expect(await (await server.store()).names('uploads')).toEqual([]);
  });

  it('gives up at once on a server that never answered', async () => {
    const run = await here(['translate', pairs, ...tiny, '--server', `http://127.0.0.1:${await freePort()}`]);
    expect([run.status, run.stderr]).toEqual([1, expect.stringContaining('Cannot reach')]);
  });

  it('survives a server that is killed in mid-job, which resumes the job', async () => {
    const args = ['translate', fileOf('many.txt', lines(3000).join('\n')), ...tiny, '--format', 'jsonl'];
    const running = there(args);
    const isUnderWay = ({ name, generated }) => name === 'many.txt' && generated[0].done > 0;
    const { id } = await vi.waitUntil(async () => (await server.client.list()).jobs.find(isUnderWay), {
      timeout: 60_000,
    });
    await server.stop('SIGKILL');
    expect((await jobStatus(await server.store(), id)).state).toBe('running');
    await server.start();
    const [theirs, mine] = await Promise.all([running, here(args)]);
    expect(theirs.stderr).toMatch(/Trying again[^]*3000\/3000 segments/);
    expect([theirs.status, theirs.stdout === mine.stdout]).toEqual([0, true]);
  });
});

it.for(['-', fileOf('out.txt', '')])(
  'a download that breaks off is written once and whole to %s',
  async (output, test) => {
    let downloads = 0;
    const flaky = createServer(({ url }, response) => {
      if (!url.includes('/results')) response.end('{}');
      else if (downloads++ === 0) response.write('first\n', () => setTimeout(() => response.destroy(), 50));
      else response.end('first\nsecond\n');
    });
    await once(flaky.listen(0, '127.0.0.1'), 'listening');
    test.onTestFinished(() => void flaky.close());
    const { stdout } = await here([
      'jobs',
      'results',
      'a',
      '-o',
      output,
      '--server',
      `http://127.0.0.1:${flaky.address().port}`,
    ]);
    expect(output === '-' ? stdout : readFileSync(output, 'utf8')).toBe('first\nsecond\n');
  },
);

it.each([
  ['the local store', here],
  ['a server', there],
])('karum jobs works on %s', async (_, run) => {
  const first = await run([
    'translate',
    fileOf('few\u001B.txt', `few\n${'long '.repeat(2000)}\n`),
    ...tiny,
    '--split',
    'never',
  ]);
  const id = jobIn(first);
  const [list, status, results, cancel] = await Promise.all(
    [['list'], ['status', id, '--json'], ['results', id], ['cancel', id]].map((args) => run(['jobs', ...args])),
  );
  expect(list.stdout).toMatch(new RegExp(`^${id} +done +2/2 .* few ?\\.txt$`, 'm'));
  expect(JSON.parse(status.stdout).report.flags.failed).toBe(1);
  expect(results).toMatchObject({ status: 3, stdout: first.stdout });
  expect(cancel.stderr).toContain('is done');
  expect(await run(['jobs', 'retry', id])).toMatchObject({ status: 3, stderr: expect.stringContaining('1 failed') });
  expect((await run(['jobs', 'delete', id])).status).toBe(0);
  expect(await run(['jobs', 'status', id])).toMatchObject({ status: 2, stderr: expect.stringContaining('no job') });
});
