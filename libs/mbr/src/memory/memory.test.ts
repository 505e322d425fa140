import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import recorded from '../../../../test/fixtures/metrics/retrieval.json' with { type: 'json' };
import { Memory } from './memory.js';
import { Vectorizer } from './vectorizer.js';

const memoryOf = (sources) => new Memory(sources.map((source, i) => ({ source, target: String(i) })));

test.each(recorded.nearest)('finds what scikit-learn finds for $query', ({ query, index, similarity }) => {
  expect(memoryOf(recorded.sources).nearest(query)).toEqual({
    target: String(index),
    similarity: expect.closeTo(similarity, 6),
  });
});

test('pruning never misses the nearest source', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'a', 'a ', 'b', 'c', 'd ', 'e'), minLength: 3, maxLength: 14 });
  await fc.assert(
    fc.property(fc.array(text, { minLength: 40, maxLength: 60 }), text, (sources, extra) => {
      const query = `${sources[0].slice(0, 5)} ${extra}`;
      const vectorizer = new Vectorizer(sources);
      const wanted = vectorizer.vectorOf(query);
      const cosines = sources.map((source) => {
        const { terms, weights } = vectorizer.vectorOf(source);
        return terms.reduce((sum, term, i) => sum + weights[i] * (wanted.weights[wanted.terms.indexOf(term)] ?? 0), 0);
      });
      expect(cosines[memoryOf(sources).nearest(query).target]).toBeCloseTo(Math.max(...cosines), 6);
    }),
  );
});

test('the first of equal sources wins', () => {
  expect(memoryOf(['tin', 'silver', 'silver']).nearest('silver').target).toBe('1');
});

test.each([
  [['tin'], 'wool'],
  [['tin'], ''],
  [[], 'tin'],
])('%j has nothing near %j', (sources, query) => {
  expect(memoryOf(sources).nearest(query)).toBeUndefined();
});
