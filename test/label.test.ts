import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { freshEnv, startServer } from './api/server.js';
import { scratchFolder, tinyCheckpoint } from './support/checkpoints.js';
import { fileOf } from './support/jobs.js';
import { recordsOf, startKarum } from './support/karum.js';

const env = { KARUM_STORE: scratchFolder(), KARUM_CACHE: scratchFolder() };
const karum = (...args) => startKarum(args, { env }).ended;

const names = 'examples/labels/names.csv';
const train = fileOf(
  'train.csv',
  'oare_id,transliteration,translation\na,5 GÍN a-na ku-li-a,5 shekels to Kuliya\nb,IGI bu-za-zu,Before Buzāzu\n',
);
const corpus = fileOf(
  'corpus.csv',
  'oare_id,aliases,transliteration\na,BIN 4 12,5 GÍN a-na ku-li-a\nc,CCT 3 5,IGI bu-za-zi\nd,,5 GIN2 a-na ku-li-im\n',
);
const output = join(scratchFolder(), 'out.jsonl');
const filters = ['--allow-flags', 'retrieved', '--human', train];
let job;

beforeAll(async () => {
  const { stderr } = await karum('translate', corpus, '--memory', train, '--preset', 'akkadian', '-o', output);
  job = /Job (\w+)/.exec(stderr)[1];
});

describe('karum label', () => {
  it("writes a job's pairs with their provenance, and counts what each filter removed", async () => {
    const { stdout, stderr } = await karum('label', job, ...filters);
    expect(recordsOf(stdout)).toMatchObject([
      { tablet: 'c', origin: 'model', job, models: 'retrieval', recipe: 'mbr' },
      { tablet: 'd', source: '5 GÍN a-na ku-li-im' },
    ]);
    expect(stderr).toMatch(/Read +3\n[^]*human translation +1\n[^]*Kept +2\n/);
  });

  it("gives the same pairs from the job's output", async () => {
    const texts = async (...args) =>
      recordsOf((await karum('label', ...args, ...filters)).stdout).map((pair) => [pair.source, pair.confidence]);
    expect(await texts(output, '--preset', 'akkadian')).toEqual(await texts(job));
  });

  it('reads a job from a server', async () => {
    const server = await startServer([], freshEnv(env));
    try {
      const remote = await startKarum(['label', job, ...filters, '--server', server.url], { env: freshEnv() }).ended;
      expect(remote).toEqual(await karum('label', job, ...filters));
    } finally {
      await server.stop();
    }
  });

  it('stages pairs that were labelled before', async () => {
    const [pairs, sets] = [join(scratchFolder(), 'pairs.parquet'), scratchFolder()];
    await karum('label', job, ...filters, '-o', pairs);
    const { stderr } = await karum('label', 'stages', pairs, '--human', train, '--names', names, '-o', sets);
    expect(stderr).toMatch(/stage1 +1 +2 +\d+ +1\n/);
    expect(readdirSync(sets)).toEqual([
      'README.md',
      'stage1.jsonl',
      'stage2.jsonl',
      'stage3.jsonl',
      'validation.jsonl',
    ]);
  });

  it('synthesizes variants and formulas', async () => {
    const { stdout } = await karum('label', 'synthesize', '--names', names, '--human', train, '--formulas', '1');
    expect(recordsOf(stdout).map(({ origin }) => origin)).toEqual(['variant', 'variant', 'synthetic']);
  });

  it('recovers transliterations, and reports what it could not', async () => {
    const cited = fileOf('cited.csv', 'reference,translation\n"CCT III, 5",Before Buzāzu\nTC 1 1,Lost\n');
    const { stdout, stderr } = await karum('label', 'recover', cited, '--corpus', corpus);
    expect(recordsOf(stdout)).toMatchObject([{ tablet: 'c', source: 'IGI bu-za-zi' }]);
    expect(stderr).toBe('1 matched, 0 ambiguous, 1 unmatched.\nRow 2, "TC 1 1": unmatched\n');
  });

  it.each([
    [['0123456789abcdef'], /0123456789abcdef/],
    [[train], /has no segments/],
    [['-'], /cannot read a pipe/],
    [[output, '-o', output], /would replace the input/],
    [[output, '--human', output], /holds model pairs/],
    [[output, '--keep', '50'], /keep: /],
  ])('exits with 2 for %j', async (args, message) => {
    expect(await karum('label', ...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});

describe('karum inspect', () => {
  it('prints counts and histograms', async () => {
    expect((await karum('inspect', train)).stdout).toMatch(/^Rows +2\n[^]*Source bytes: .*\n +8 to under 16 +1 +█/);
  });

  it('counts the rows that a model would split', async () => {
    const flags = ['--model', tinyCheckpoint(), '--preset', 'akkadian', '--segment-bytes', '16', '--json'];
    const { stdout } = await karum('inspect', train, ...flags);
    expect(JSON.parse(stdout)).toMatchObject({ split: { rows: 1 }, source: { unknown: [] } });
  });

  it('names what a model cannot read, even if its prompt is unknown', async () => {
    const { stdout } = await karum('inspect', train, '--model', tinyCheckpoint('mt5'), '--json');
    expect(JSON.parse(stdout).source.unknown).toEqual([{ character: 'Í', count: 1, id: 'a' }]);
  });
});
