import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { collect } from '#corpus';
import { selectPairs } from './select.js';

const provenance = { job: 'j', models: 'm', recipe: 'mbr' };
const segment = (source, more = {}) => ({ source, translation: `${source}.`, confidence: 0.5, flags: [], ...more });
const row = (id, ...segments) => ({ id, segments });

async function label(rows, options = {}) {
  const selection = await selectPairs({ provenance, preset: 'akkadian', rows: () => [rows] }, options);
  const pairs = await collect({ batches: selection.pairs() });
  const removed = Object.fromEntries(Object.entries(selection.counts.removed).filter(([, count]) => count > 0));
  return { ...selection, pairs, removed, sources: pairs.map(({ source }) => source) };
}

const faults = [
  ['flagged', { flags: ['looping'] }, {}],
  ['lengthRatio', { translation: `5 ${'long '.repeat(20)}` }, {}],
  ['lengthRatio', { translation: '5' }, {}],
  ['numbers', { translation: '6 minas of tin' }, {}],
  ['confidence', {}, { minConfidence: 0.6 }],
  ['share', {}, { keep: 0 }],
];

describe('selecting pairs', () => {
  it("writes each segment in the run's notation, marked as a model's", async () => {
    const { pairs } = await label([row('t', segment('ḫa-x u3', { translation: 'Ha-<gap> and' }))]);
    const pair = { tablet: 't', source: 'ha-<gap> ù', translation: 'Ha-<gap> and', origin: 'model', confidence: 0.5 };
    expect(pairs).toEqual([{ ...pair, ...provenance }]);
  });

  it.each(faults)('removes a pair under %s, unless a person corrected it', async (reason, fault, options) => {
    const bad = segment('5 ma-na AN.NA', fault);
    expect(await label([row('t', bad)], options)).toMatchObject({ pairs: [], removed: { [reason]: 1 } });
    const { pairs } = await label([row('t', { ...bad, corrected: true })], options);
    expect(pairs).toMatchObject([{ origin: 'human', confidence: 1 }]);
  });

  it('keeps allowed flags, and drops lone gaps', async () => {
    const rows = [row('t', segment('a-na', { flags: ['cut'] }), segment('x x', { translation: '<gap>' }))];
    expect(await label(rows, { allowFlags: ['cut'] })).toMatchObject({ sources: ['a-na'], removed: { empty: 1 } });
  });

  it('keeps the best of equal sources, and a correction above all', async () => {
    const rows = [0.2, 0.9, 0.9].map((confidence, i) => row(`t${i}`, segment('a-na', { confidence })));
    expect(await label(rows)).toMatchObject({ pairs: [{ tablet: 't1' }], removed: { duplicate: 2 } });
    expect((await label([...rows, row('c', segment('a-na', { corrected: true }))])).pairs).toMatchObject([
      { tablet: 'c' },
    ]);
  });

  it('skips translated tablets by id and by text, and keeps their corrections', async () => {
    const human = [
      { tablet: 'A ', source: 'other' },
      { tablet: 'z', source: 'sza ki-ma' },
    ];
    const rows = [
      row('a', segment('um-ma'), segment('lá', { corrected: true })),
      row('b', segment('ša'), segment('ki-ma')),
    ];
    expect(await label(rows, { human })).toMatchObject({ sources: ['lá'], removed: { translated: 3 } });
  });

  it("removes a held-out tablet's corrections too, and knows a sentence's tablet by text_id", async () => {
    const rows = [{ ...row('s1', segment('um-ma', { corrected: true })), columns: { text_id: 'T' } }];
    const { removed } = await label(rows, { exclude: [{ tablet: 'T', source: 'other' }] });
    expect(removed).toEqual({ excludedTablet: 1 });
  });

  it('does not take row numbers for ids', async () => {
    const rows = [row('0', segment('um-ma')), row('1', segment('a-na'))];
    expect((await label(rows, { human: [{ tablet: '1', source: 'other' }] })).sources).toEqual(['um-ma', 'a-na']);
  });

  it.each([{ keep: 50 }, { minRatio: 4 }, { allowFlags: ['odd'] }])('refuses %j', async (options) => {
    await expect(label([], options)).rejects.toThrow(/^filters: /);
  });

  it('keeps exactly the most confident share, and accounts for every pair', async () => {
    const tenth = fc.nat(10).map((n) => n / 10);
    await fc.assert(
      fc.asyncProperty(fc.array(tenth), tenth, tenth, async (values, minConfidence, keep) => {
        const rows = values.map((confidence, i) => row(`t${i}`, segment(`${i} GÍN`, { confidence })));
        const { pairs, counts, removed, confidences } = await label(rows, { minConfidence, keep });
        const passing = values.filter((value) => value >= minConfidence).sort((a, b) => b - a);
        const best = passing.slice(0, Math.round(passing.length * keep));
        expect(pairs.map(({ confidence }) => confidence).sort((a, b) => b - a)).toEqual(best);
        expect([counts.kept, confidences.length]).toEqual([best.length, values.length]);
        expect(Object.values(removed).reduce((sum, count) => sum + count, counts.kept)).toBe(values.length);
      }),
    );
  });
});
