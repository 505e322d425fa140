import { arrayBuffer } from 'node:stream/consumers';
import { parquetReadObjects } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encodeRecords } from '#corpus';
import { openResults } from '#review';
import { fileOf, largeModel, lines, outputOf, rowsOf, settingsOf, translated } from '../../../../test/support/jobs.js';
import { StandIn, standInModel } from '../../../../test/support/stand-in.js';
import { splitRow } from './segments.js';
import { cutShards, shareOfShard } from './shards.js';

const drawing = (...draws) =>
  new StandIn({
    outcome: () => ({ draws: draws.map((draw) => ({ logProb: -1, tokens: 10, from: 'beam', ...draw })) }),
  });
const failingOn = (word) =>
  new StandIn({ outcome: (source) => (source.includes(word) ? { error: 'too long' } : undefined) });
const memory = () => fileOf('pairs.csv', 'source,translation\nthe old wall,die Mauer\na high tower,der Turm\n');
const loop = 'and so and so and so and so and so';

describe('rows', () => {
  it('keeps empty rows empty, and asks for equal segments once', async () => {
    const generator = new StandIn();
    const { rows } = await translated(fileOf('in.txt', 'Hi\n\n \nBye\nHi\n'), { generator });
    expect(rows.map((row) => `${row.translation}|${row.flags}`)).toEqual(['HI|', '|empty', '|empty', 'BYE|', 'HI|']);
    expect(generator.sources).toEqual(['Bye', 'Hi']);
  });

  it('gives one row out for each row in, in order', async () => {
    const texts = fc.array(fc.stringMatching(/^[a-c .]{0,60}$/), { maxLength: 50 });
    const letters = (text) => text.replaceAll(' ', '').toUpperCase();
    const property = fc.asyncProperty(texts, async (input) => {
      const generator = new StandIn({
        outcome: (text) => ({ draws: [{ text, logProb: -1, tokens: 10, from: 'beam' }] }),
      });
      const { rows } = await translated(input, { generator, options: { segmentBytes: 20 } });
      expect(rows.map((row) => letters(row.translation))).toEqual(input.map(letters));
    });
    await fc.assert(property, { numRuns: 15 });
  });

  it('splits a row of 50 kB and loses none of it', async () => {
    const long = lines(2500).join('. Next ');
    const { rows } = await translated(['a', 'b', long, 'c', 'd']);
    expect(rows.map((row) => row.translation)).toEqual(['A', 'B', long.toUpperCase(), 'C', 'D']);
    expect(rows[2].segments.length).toBeGreaterThan(50);
  });

  it('splits again where normalising would pass the limit of a model', () => {
    const model = { pinned: { ...standInModel(), maxSourceBytes: 64 }, manifest: { preset: 'akkadian', prefix: '' } };
    const pieces = splitRow('a x '.repeat(15), settingsOf({}, [model]));
    expect(pieces.length).toBeGreaterThan(1);
    for (const { source } of pieces) expect(source.replaceAll('x', '<gap>').length).toBeLessThanOrEqual(64);
  });

  it('translates a lone gap with no model', async () => {
    const generator = new StandIn();
    const { rows } = await translated(['[x] ...'], { generator, options: { preset: 'akkadian' } });
    expect([rows[0].translation, generator.sources]).toEqual(['<gap>', []]);
  });

  it('says why a row failed, in the record, the table and the report', async () => {
    const { store, id, rows, report } = await translated(['good', 'bad'], { generator: failingOn('bad') });
    expect(rows[1]).toMatchObject({ translation: '', confidence: 0, flags: ['failed'], error: 'too long' });
    expect(report.failures).toEqual([{ position: 1, id: '1', error: 'too long' }]);
    expect(await outputOf(store, id, 'csv')).toMatch(
      /^id,translation,confidence,flags,error\n.*\n1,,0,failed,too long\n$/,
    );
  });

  it('pages across windows, with candidates only when asked', async () => {
    const { store, id, rows } = await translated(lines(1100));
    expect(await rowsOf(store, id, { offset: 510, limit: 4, candidates: true })).toEqual(rows.slice(510, 514));
    const last = await rowsOf(store, id, { offset: 1099, limit: 9 });
    expect(last.map((row) => [row.position, row.segments[0].candidates])).toEqual([[1099, undefined]]);
  });
});

describe('choosing', () => {
  it.each([
    ['a loop that tidying collapses', [{ text: loop }], ['looping']],
    ['a draw stopped for looping', [{ text: 'and so', stopped: 'looping' }], ['looping']],
    ['a cut draw', [{ text: 'He sai', stopped: 'cut' }], ['cut']],
    ['an empty draw', [{ text: '' }, { text: '' }], ['empty']],
    ['a probability that is no number', [{ text: 'a', logProb: NaN }], ['failed']],
  ])('flags %s', async (_, draws, flags) => {
    const { rows } = await translated(['um-ma'], { generator: drawing(...draws), options: { preset: 'akkadian' } });
    expect(rows[0]).toMatchObject({ flags, confidence: 0 });
  });

  it('gives a lone draw the confidence of its probability per token', async () => {
    const { rows } = await translated(['x'], {
      generator: drawing({ text: 'fine', logProb: 4 * Math.log(0.8), tokens: 4 }),
    });
    expect(rows[0].confidence).toBe(0.8);
  });

  it('prefers one sound draw to many that loop', async () => {
    const { rows } = await translated(['x'], { generator: drawing({ text: loop }, { text: loop }, { text: 'fine' }) });
    expect(rows[0]).toMatchObject({ translation: 'fine', flags: [] });
  });

  it.each([
    ['fails', failingOn('wall'), 'die Mauer', ['retrieved']],
    ['loops', drawing({ text: loop }), 'die Mauer', ['retrieved']],
    ['does well', new StandIn(), 'THE WALL', []],
  ])('with a memory, when the model %s', async (_, generator, translation, flags) => {
    const { rows } = await translated(['the wall'], { generator, memory: memory() });
    expect(rows[0]).toMatchObject({ translation, flags });
  });

  it('translates from a memory alone, and invents nothing for a text unlike any in it', async () => {
    const { rows } = await translated(['tower', 'zzz'], { models: [], memory: memory() });
    expect(rows.map((row) => `${row.translation}|${row.flags}`)).toEqual(['der Turm|retrieved', '|failed']);
  });

  it('pools models that each have their own prompt and notation', async () => {
    const generator = new StandIn();
    const models = [
      { ...largeModel('new'), manifest: { preset: 'akkadian', prefix: 'A: ' } },
      { ...largeModel('old'), manifest: { preset: 'akkadian-starter', prefix: 'B: ' } },
    ];
    const { rows } = await translated(['pa2 ...'], { generator, models });
    expect(generator.requests.map(({ prefix, sources }) => prefix + sources)).toEqual([
      'A: pá <gap>',
      'B: pa2 <big_gap>',
    ]);
    expect(new Set(rows[0].segments[0].candidates.map(({ from }) => from.split(':')[0]))).toEqual(
      new Set(['new', 'old']),
    );
  });
});

describe('outputs', () => {
  const table = () => fileOf('in.csv', 'id,text,translation,note\n007,a b c d,a b c d 0,x\n007,e f g h,e f g h 0,y\n');

  it("keeps the other columns, and none in the place of Karum's own", async () => {
    const { store, id } = await translated(table(), { options: { keepColumns: true } });
    const [header, first] = (await outputOf(store, id, 'csv')).split('\n');
    expect(header).toBe('id,source,translation,confidence,flags,input_translation,note');
    expect(first).toMatch(/^007,a b c d,A B C D,[\d.]+,,a b c d 0,x$/);
  });

  it('scores the run and the best that its pools held', async () => {
    const { report } = await translated(table(), { options: { referenceColumn: 'translation' } });
    expect(report.scores.chosen.score).toBe(0);
    expect(report.scores.best.score).toBeCloseTo(100);
  });

  it('keeps the values and types of columns from Parquet to Parquet', async () => {
    const columnData = [
      { name: 'text', data: ['a', 'b'], type: 'STRING' },
      { name: 'count', data: [2n ** 60n + 1n, 7n], type: 'INT64' },
      { name: 'day', data: [new Date(0), new Date(86_400_001)], type: 'TIMESTAMP' },
    ];
    const input = fileOf('in.parquet', Buffer.from(parquetWriteBuffer({ columnData })));
    const { store, id } = await translated(input, { options: { keepColumns: true } });
    const { batches, layout } = await openResults(store, id, { format: 'parquet' });
    const rows = await parquetReadObjects({ file: await arrayBuffer(encodeRecords(batches, 'parquet', layout)) });
    expect(rows).toMatchObject([0, 1].map((i) => ({ count: columnData[1].data[i], day: columnData[2].data[i] })));
  });

  it('stores wide columns in small objects apart from the rows, and gives each row its own', async () => {
    const note = (i) => `${i}`.padEnd(25_000, 'x');
    const input = fileOf(
      'in.csv',
      `text,note\n${lines(100)
        .map((text, i) => `${text},${note(i)}\n`)
        .join('')}`,
    );
    const { store, rows } = await translated(input, { options: { keepColumns: true } });
    expect(rows.every(({ columns }, i) => columns.note === note(i))).toBe(true);
    for await (const { key, size } of store.list('')) expect(key.endsWith('/input') || size < 1.1e6).toBe(true);
  });

  it('finds the best that the pools held for a row of 50 kB, without scoring it whole for each candidate', async () => {
    const text = lines(2500, 'Line').join('. ');
    const draws = (source) =>
      [source, 'other words', 'other words'].map((text) => ({ text, logProb: -1, tokens: 9, from: 'beam' }));
    const generator = new StandIn({ outcome: (source) => ({ draws: draws(source) }) });
    const options = { referenceColumn: 'translation', preset: 'akkadian', segmentBytes: 64 };
    const { report } = await translated(fileOf('in.csv', `text,translation\n${text},${text}\n`), {
      generator,
      options,
    });
    expect([report.scores.chosen.chrf < 20, report.scores.best.chrf > 95]).toEqual([true, true]);
  });

  it('ranks the best candidates', async () => {
    const { store, id } = await translated(['a b', '']);
    expect(await outputOf(store, id, 'txt', 5)).toBe('0\t0\t1\t66.67\tA B\n0\t0\t2\t16.67\ta b 0\n1\t0\t1\t\t\n');
    expect(JSON.parse((await outputOf(store, id, 'jsonl', 1)).split('\n')[0]).segments[0].candidates).toHaveLength(1);
  });
});

describe('shards', () => {
  it.each([
    [1e9, {}, 16],
    [4e9, {}, 16],
    [2.5e8, {}, 64],
    [1e6, {}, 512],
    [5e8, { recipe: 'greedy' }, 512],
    [1e9, { precision: 'bfloat16' }, 512],
  ])('for %d parameters with %j hold %d sentences', (parameters, options, size) => {
    const settings = settingsOf({ recipe: 'deep-past', ...options }, [
      { ...largeModel(), pinned: standInModel('m', parameters) },
    ]);
    expect(cutShards(Array(1000).fill({ bytes: 100 }), shareOfShard(settings))[0]).toHaveLength(size);
  });

  it('hold similar lengths together', () => {
    const segments = [1, 9, 2, 8].map((bytes) => ({ bytes }));
    expect(cutShards(segments, () => 0.5).map((shard) => shard.map(({ bytes }) => bytes).join())).toEqual([
      '9,8',
      '2,1',
    ]);
  });
});
