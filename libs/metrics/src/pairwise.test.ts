import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairwiseBleu, pairwiseChrf } from './pairwise.js';
import { scoreSentence } from './scorer.js';
import { tokenizerNames } from './tokenizers.js';

// Few pieces, so that n-grams repeat within a text and are held by few, most or all texts.
const text = fc.string({
  unit: fc.constantFrom('a', 'b ', 'ab ', ' ', '.', '1', '墙', '𒀭'),
  maxLength: 25,
  size: 'max',
});

test('every cell of a pool is the score of that pair alone', async () => {
  await fc.assert(
    fc.property(fc.array(text, { maxLength: 9 }), fc.constantFrom(...tokenizerNames), (texts, tokenize) => {
      const alone = texts.flatMap((a) => texts.map((b) => scoreSentence(a, [b], tokenize)));
      expect([...pairwiseBleu(texts, tokenize)]).toEqual(alone.map(({ bleu }) => bleu));
      expect([...pairwiseChrf(texts)]).toEqual(alone.map(({ chrf }) => chrf));
    }),
  );
});

test('counts a text that loops for 100,000 words', () => {
  const [, longToShort, shortToLong] = pairwiseBleu(['seal '.repeat(100_000), 'seal '.repeat(50_000)], '13a');
  expect(longToShort).toBeCloseTo(50, 2);
  expect(shortToLong).toBeCloseTo(100 / Math.E, 8);
});
