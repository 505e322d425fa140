import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { score, select, translate } from '#karum';
import { tinyAdapter } from './support/adapters.js';
import { scratchFolder, tinyCheckpoint } from './support/checkpoints.js';
import { fileOf, lines } from './support/jobs.js';
import { recordsOf, startKarum } from './support/karum.js';

const model = tinyCheckpoint();
const withModel = ['--model', model, '--prefix', ''];
const searches = [
  { type: 'beam', beams: 2 },
  { type: 'sample', count: 2 },
];
const recipe = fileOf('recipe.json', JSON.stringify({ searches, maxNewTokens: 12 }));

function start(args, { store = scratchFolder(), ...launch } = {}) {
  return startKarum(['translate', ...args], { env: { KARUM_STORE: store }, ...launch });
}
const karum = (...args) => start(...args).ended;
const filesIn = (folder) => readdirSync(folder, { recursive: true });

describe('karum translate', () => {
  it('writes a line for each line of standard input, and progress apart', async () => {
    const { status, stdout, stderr } = await karum(['-', ...withModel], { input: 'Hi\n\n \nBye\n' });
    expect(status).toBe(0);
    expect(stdout).toMatch(/^.+\n\n\n.+\n$/);
    expect(stderr).toMatch(/2\/2 segments, [\d.]+ a second, 0 s left[^]*Done: 4 rows, 2 empty/);
  });

  it('gives the same bytes and scores on any number of threads, for a job that selects on one of its own', async () => {
    const rows = Array.from({ length: 600 }, (_, i) => `Tablet ${i},Tafel ${i}\n`);
    const input = fileOf('many.csv', `text,reference\n${rows.join('')}`);
    const args = [input, ...withModel, '--recipe', recipe, '--reference-column', 'reference', '--format', 'jsonl'];
    const [one, many] = await Promise.all(['1', '12'].map((threads) => karum([...args, '--threads', threads])));
    expect(recordsOf(one.stdout)).toHaveLength(600);
    expect(many.stdout).toBe(one.stdout);
    expect(many.stderr.split('Done')[1]).toMatch(/score/i);
    expect(many.stderr.split('Done')[1]).toBe(one.stderr.split('Done')[1]);
  });

  it('exits with 3 and says why when a row fails, and translates the others', async () => {
    const input = fileOf('in.txt', `short\n${'long '.repeat(2000)}\n`);
    const run = await karum([input, ...withModel, '--recipe', recipe, '--split', 'never', '--format', 'jsonl']);
    const [short, long] = recordsOf(run.stdout);
    expect(run.status).toBe(3);
    expect(short.segments[0].candidates.reduce((sum, { count }) => sum + count, 0)).toBe(4);
    expect(long).toMatchObject({ id: '1', translation: '', flags: ['failed'] });
    expect(run.stderr).toContain(`Row 2 (id "1") failed: ${long.error}`);
  });

  it.each([
    [['--model', model], /Give --preset, or --prefix/],
    [[], /Give a model, or a memory/],
    [[...withModel, '--recipe', 'best'], /no recipe best.*greedy/],
    [[...withModel, '--recipe', fileOf('r.json', '{"searches":[{"type":"greedy"}],"topk":1}')], /topk/],
    [[...withModel, '--preset', 'sumerian'], /preset.*akkadian/],
    [[...withModel, '--utility', 'comet'], /--utility comet/],
    [[...withModel, '--seed', '1.5'], /whole number/],
    [[...withModel, '--threads', '0'], /threads/],
    [[...withModel, '--text-column', 'body'], /no column "body"/],
    [[...withModel, '--memory', 'absent.csv'], /absent.csv does not exist/],
    [[...withModel, '--model', model, '--adapter', 'lora'], /exactly one --model/],
    [[...withModel, '--n-best', '2', '--format', 'submission'], /--n-best/],
    [[...withModel, '-o', 'in.csv'], /would replace the input/],
    [[...withModel, '-o', 'in.csv/out.csv'], /Cannot write/],
  ])('refuses %j before it stores or computes anything', async (flags, message) => {
    const [cwd, store] = [join(fileOf('in.csv', 'id,text\n1,a\n'), '..'), scratchFolder()];
    const { status, stderr } = await karum(['in.csv', ...flags], { cwd, store });
    expect([status, filesIn(store)]).toEqual([2, []]);
    expect(stderr).toMatch(message);
  });

  it('does not reuse results after the weights change in place, or with an adapter', async () => {
    const [store, tuned] = [scratchFolder(), tinyAdapter()];
    const run = async (...flags) => {
      const args = ['-', '--model', tuned.folder, '--prefix', '', '--recipe', recipe, '--format', 'jsonl', ...flags];
      return recordsOf((await karum(args, { store, input: 'a\n' })).stdout)[0].segments[0].candidates;
    };
    const before = await run();
    expect(await run('--adapter', tuned.adapterFolder)).not.toEqual(before);
    tinyCheckpoint('odd-sizes', tuned.folder);
    expect(await run()).not.toEqual(before);
  });

  it('pools the candidates of an ensemble', async () => {
    const other = tinyCheckpoint('t5');
    const args = ['-', ...withModel, '--model', other, '--recipe', 'greedy', '--format', 'jsonl'];
    const [{ segments }] = recordsOf((await karum(args, { input: 'a\n' })).stdout);
    expect(segments[0].candidates.map(({ from }) => from).sort()).toEqual(
      [`${model}:greedy`, `${other}:greedy`].sort(),
    );
  });

  it('reads a file with no header and bare quotes, and counts the cells that it guards', async () => {
    const flags = ['--no-header', '--no-quotes', '--text-column', '1', '--keep-columns', '--format', 'csv'];
    const memory = fileOf('pairs.csv', 'source,translation\nwall,Mauer\n');
    const { stdout, stderr } = await karum([fileOf('in.tsv', '"wall\t=1\nwall\tx\n'), '--memory', memory, ...flags]);
    expect(stdout).toMatch(/^id,source,.*,2\n0,"""wall",Mauer,.*,'=1\n1,wall,Mauer,.*,x\n$/);
    expect(stderr).toMatch(/1 cell/);
  });

  it('translates from a memory alone, keeps columns and scores the run', async () => {
    const pairs = fileOf('pairs.csv', 'id,source,translation,note\n007,the old wall,die sehr alte Mauer,x\n');
    const flags = ['--memory', pairs, '--keep-columns', '--reference-column', 'translation', '--format', 'csv'];
    const { stdout, stderr } = await karum([pairs, ...flags]);
    expect(stdout.split('\n')[1]).toBe('007,the old wall,die sehr alte Mauer,1,retrieved,x,die sehr alte Mauer');
    expect(stderr).toMatch(/Score 100.00 .*best possible from the pools 100.00/);
  });
});

describe('a run of several shards', () => {
  const input = fileOf('in.txt', lines(1600).join('\n'));
  const argsFor = (output) => [input, ...withModel, '--recipe', recipe, '-o', output];
  const newOutput = () => join(scratchFolder(), 'out.jsonl');
  const unbroken = newOutput();
  const isUnbroken = (output) => readFileSync(output).equals(readFileSync(unbroken));
  beforeAll(() => karum(argsFor(unbroken)));

  it.each([
    ['SIGKILL', null],
    ['SIGINT', 130],
  ])('resumes after %s with the same bytes, and leaves the old output until then', async (signal, status) => {
    const [store, output] = [scratchFolder(), newOutput()];
    writeFileSync(output, 'old');
    const { child, ended } = start(argsFor(output), { store });
    await vi.waitUntil(() => filesIn(store).some((name) => /pools\/0\/.*json$/.test(name)), {
      timeout: 100_000,
      interval: 10,
    });
    child.kill(signal);
    expect([(await ended).status, readFileSync(output, 'utf8')]).toEqual([status, 'old']);
    expect((await karum([...argsFor(output), '--threads', '1'], { store })).stderr).toMatch(
      /Resuming.*\n[1-9]\d*\/1600/,
    );
    expect(isUnbroken(output)).toBe(true);
    expect(filesIn(store).filter((name) => /\.karum-|crashes./.test(name))).toEqual([]);
  });

  it('is harmless in two processes at once, and needs no model once it is finished', async () => {
    const [store, output, cache] = [scratchFolder(), newOutput(), scratchFolder()];
    const runs = await Promise.all([karum(argsFor(output), { store }), karum(argsFor(output), { store })]);
    expect([...runs.map(({ status }) => status), isUnbroken(output)]).toEqual([0, 0, true]);
    const again = newOutput();
    await karum(argsFor(again), { env: { KARUM_STORE: store, KARUM_CACHE: cache } });
    expect([isUnbroken(again), filesIn(cache).filter((name) => name.endsWith('.onnx'))]).toEqual([true, []]);
  });
});

describe('the library', () => {
  it('translates texts, selects and scores', async () => {
    const { report, rows } = await translate(['a', ''], {
      model,
      prefix: '',
      recipe: { searches },
      store: scratchFolder(),
    });
    const translations = [];
    for await (const row of rows()) translations.push(row.translation);
    expect([report.rows, translations.map(Boolean)]).toEqual([2, [true, false]]);
    expect(select(['', 'the wall fell', 'the wall fell down']).candidates.at(-1).text).toBe('');
    expect((await score(['a b c d'], { references: [['a b c d']] })).score).toBeCloseTo(100);
  });
});
