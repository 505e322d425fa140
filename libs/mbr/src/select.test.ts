import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scoreSentence } from '#metrics';
import { pairwise } from './pool.js';
import { select } from './select.js';

const drawsOf = (...texts) => texts.map((text) => ({ text }));
const ranked = (draws, options?) => select(draws, options).candidates.map(({ text }) => text);

test('a utility is the mean score against every other draw', async () => {
  const text = fc.constantFrom('the wall fell', 'the wall fell down', 'a wall', 'the tower fell down.', '');
  await fc.assert(
    fc.property(fc.array(text, { minLength: 2 }), (texts) => {
      const draws = texts.map((text) => ({ text }));
      const { candidates, confidence } = select(draws);
      for (const { text, count, utility } of candidates) {
        const others = draws.toSpliced(texts.indexOf(text), 1);
        const sum = (valueOf) => others.reduce((total, other) => total + valueOf(other.text), 0);
        expect(utility).toBeCloseTo(sum((other) => scoreSentence(text, [other]).score) / sum(() => 1), 9);
        expect(count).toBe(texts.filter((other) => other === text).length);
      }
      expect(confidence).toBeCloseTo(Math.max(...candidates.map(({ utility }) => utility)) / 100, 9);
    }),
  );
});

test.each(['bleu-chrf', 'chrf', 'bleu', 'difflib', 'cosine', 'jaccard'])('an empty text loses under %s', (utility) => {
  expect(ranked(drawsOf('', 'the wall fell', 'the wall fell down'), { utility }).at(-1)).toBe('');
  expect(ranked(drawsOf('', 'wall'), { utility })).toEqual(['wall', '']);
});

test('chrF++ decides where BLEU is 0 for every pair', () => {
  expect(ranked(drawsOf('tower', 'wall', 'walls')).at(-1)).toBe('tower');
  expect(ranked(drawsOf('wall', 'walls', 'walls.', 'tower'))[0]).not.toBe('tower');
});

test('a full tie goes to the earlier candidate', () => {
  expect(ranked(drawsOf('the wall a', 'the wall c', 'the wall b'))).toEqual(['the wall a', 'the wall c', 'the wall b']);
});

test('an unsound candidate ranks below every sound one, however often it was drawn', () => {
  const loop = { text: 'seal of seal of seal of', unsound: true };
  expect(ranked([loop, loop, loop, { text: 'a tower' }])).toEqual(['a tower', loop.text]);
  expect(select([loop, loop]).confidence).toBe(0);
});

test('a text that one search finished is sound, and carries that draw', () => {
  const draws = [
    { text: 'wall', unsound: true, logProb: -1, from: 'beam' },
    { text: 'wall', logProb: -2, from: 'sample' },
  ];
  expect(select(draws).candidates).toEqual([
    { text: 'wall', count: 2, utility: 100, logProb: -2, from: 'sample', unsound: false },
  ]);
});

test('a pool of one has no utility, and an empty pool no candidate', () => {
  expect(select(drawsOf('wall'))).toMatchObject({ candidates: [{ text: 'wall', utility: null }], confidence: 0 });
  expect(select([])).toEqual({ candidates: [], confidence: 0 });
});

test('faithfulness in a mix overturns a majority with the wrong number', () => {
  const draws = drawsOf('he owes 3 minas of tin', 'he owes 3 minas of tin.', 'he owes 2 minas of tin');
  const source = '2 ma-na AN.NA i-ṣé-ri-šu';
  expect(ranked(draws, { source })[0]).toContain('3');
  expect(ranked(draws, { source, utility: { 'bleu-chrf': 1, faithfulness: 1 } })[0]).toContain('2');
});

test.each([
  ['cosine', '13a', ['a a b', 'a c'], (100 * 2) / Math.sqrt(5 * 2)],
  ['jaccard', '13a', ['a a b', 'a c'], 100 / 3],
  ['jaccard', 'zh', ['城墙', '城门'], 100 / 3],
  [{ cosine: 3, jaccard: 1 }, '13a', ['a b', 'a c'], 0.75 * 50 + 0.25 * (100 / 3)],
])('%j with %s scores %j', (utility, tokenize, texts, score) => {
  const cell = expect.closeTo(score, 9);
  expect(pairwise(texts, { utility, tokenize })).toEqual([
    [100, cell],
    [cell, 100],
  ]);
});

test('refuses a pool past the limit', () => {
  expect(() => select(Array.from({ length: 4097 }, (_, i) => ({ text: `${i}` })))).toThrow(/4096 .* 4097/);
});
