import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { rate, select, tune } from '#karum';
import { scratchFolder, tinyCheckpoint } from './support/checkpoints.js';
import { fileOf } from './support/jobs.js';
import { recordsOf, startKarum } from './support/karum.js';

const cwd = scratchFolder();
const model = ['--model', tinyCheckpoint('byt5'), '--prefix', '', '--device', 'cpu'];
const karum = (...args) => startKarum(args, { cwd, env: { KARUM_STORE: join(cwd, 'store') } }).ended;
const read = (name) => readFileSync(join(cwd, name), 'utf8');
const jsonLines = (name, records) => fileOf(name, records.map((record) => `${JSON.stringify(record)}\n`).join(''));

describe('rate', () => {
  it('keeps every row with its columns, and says which it could not rate', async () => {
    const pairs = fileOf('pairs.csv', `id,source,translation,note\n007,tin,Zinn,kept\n8,wool,${'x'.repeat(3000)},\n`);
    const { status, stdout, stderr } = await karum('rate', pairs, ...model);
    const [first, second] = recordsOf(stdout);
    expect(first).toMatchObject({
      id: '007',
      tokens: 5,
      note: 'kept',
      confidence: expect.closeTo(Math.exp(first.logProb / 5), 3),
    });
    expect(second).toMatchObject({ logProb: null, error: expect.stringContaining('3001 tokens') });
    expect([status, stderr]).toEqual([3, expect.stringContaining('1 could not be rated')]);
  });

  it('keeps the likeliest share, in order', async () => {
    const pairs = ['a', 'š€š', 'the', '\u0001\u0002'].map((translation) => ({ source: 'tin', translation }));
    const output = join(cwd, 'kept.jsonl');
    const rated = await rate(pairs, { model: model[1], prefix: '', keep: 0.5, output });
    const least = rated.map(({ logProb, tokens }) => logProb / tokens).sort((a, b) => b - a)[1];
    const likeliest = rated.filter(({ logProb, tokens }) => logProb / tokens >= least).map(({ id }) => id);
    expect(recordsOf(read('kept.jsonl')).map(({ id }) => id)).toEqual(likeliest);
    expect(likeliest).toHaveLength(2);
  });
});

it('align writes the pairs, and reports what does not fit', async () => {
  const pairs = fileOf(
    'long.csv',
    'id,source,translation\nt1,It rains today. We stay at home.,Heute regnet es. Wir bleiben daheim.\nt2,Alone.,\n',
  );
  const { stdout, stderr } = await karum('align', pairs, ...model, '--report', 'left.jsonl');
  const parts = [...recordsOf(stdout), ...recordsOf(read('left.jsonl'))];
  expect(
    parts
      .map(({ source }) => source)
      .sort((a, b) => a.localeCompare(b))
      .join(' '),
  ).toBe('Alone. It rains today. We stay at home.');
  expect(parts.at(-1)).toMatchObject({ row: 2, tablet: 't2', problem: 'source with no translation' });
  expect(stderr).toContain('source with no translation: 1');
});

it('jobs select chooses again from the stored pools', async () => {
  const recipe = fileOf('samples.json', JSON.stringify({ searches: [{ type: 'sample', count: 8 }] }));
  const { stderr } = await karum(
    'translate',
    fileOf('in.txt', 'some tin\n'),
    ...model,
    '--recipe',
    recipe,
    '-o',
    'first.jsonl',
  );
  const [, job] = /Job (\w+)/.exec(stderr);
  expect((await karum('jobs', 'select', job, '--utility', 'length=-1', '-o', 'again.jsonl')).status).toBe(0);
  const [before, after] = ['first.jsonl', 'again.jsonl'].map((name) => recordsOf(read(name))[0].segments[0]);
  const lengths = before.candidates.filter(({ unsound }) => !unsound).map(({ text }) => Buffer.byteLength(text));
  expect(Buffer.byteLength(after.translation)).toBe(Math.min(...lengths));
  expect(await karum('jobs', 'select', job, '--utility', 'memory')).toMatchObject({ status: 2 });
});

describe('scores from outside', () => {
  const candidates = ['the wall fell', 'the wall fell', 'a tower fell'];

  it('are mixed in from a field or a function, and a lower one may be the better', async () => {
    const pool = candidates.map((text) => ({ text, scores: { metricx: text.includes('tower') ? 1 : 9 } }));
    const pools = jsonLines('pools.jsonl', [{ candidates: pool }]);
    expect((await karum('select', pools, '--utility', 'chrf=1,scores.metricx=-10')).stdout).toBe('a tower fell\n');
    const scores = { comet: (texts) => texts.map((text) => Number(text.includes('tower'))) };
    expect(select(candidates, { utility: { chrf: 1, 'scores.comet': 100 }, scores }).candidates[0].text).toBe(
      'a tower fell',
    );
    expect(() => select(candidates, { utility: 'scores.comet' })).toThrow('"comet" in the "scores"');
  });

  /** Rows in which the pool agrees on a wrong text. `scoreOf` is told whether a candidate is the right one. */
  const rowsWith = (scoreOf) =>
    Array.from({ length: 60 }, (_, i) => {
      const [wrong, right] = [`we sent them the wool in year ${i}`, `he paid us for the tin in year ${i}`];
      const pool = [wrong, right].map((text, rank) => ({
        text,
        count: 2 - rank,
        utility: 50 - rank,
        scores: { judge: scoreOf(text === right) },
      }));
      return {
        id: String(i),
        translation: wrong,
        reference: right,
        segments: [{ source: `year ${i}`, translation: wrong, confidence: 1, candidates: pool }],
      };
    });

  it('are fitted by tune, on any scale, into a recipe', async () => {
    const rows = jsonLines(
      'job.jsonl',
      rowsWith((isRight) => (isRight ? 0.001 : 0.002)),
    );
    const { stderr } = await karum('tune', rows, '-o', 'recipe.json');
    expect(stderr).toMatch(/60 rows in 5 folds.* to 100.00, \+/);
    const { stdout } = await karum('select', rows, '--utility', /--utility (\S+)/.exec(stderr)[1]);
    expect(stdout.match(/he paid/g)).toHaveLength(60);
    expect(JSON.parse(read('recipe.json'))).toHaveProperty('searches');
  });

  it('need enough references to be fitted', () =>
    expect(tune(jsonLines('few.jsonl', rowsWith(Number).slice(0, 9)))).rejects.toThrow(
      'needs 50 rows with references, and there are 9',
    ));
});
