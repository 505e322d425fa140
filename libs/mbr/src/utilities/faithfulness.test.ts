import { expect, test } from 'vitest';
import { faithfulness } from './faithfulness.js';

test.each([
  ['everything', '2 minas <gap> of tin', 100],
  ['the wrong number', '3 minas <gap> of tin', 50],
  ['no gap', '2 minas of tin', 50],
  ['four times the length', '2 minas <gap> of tin'.padEnd(80, '!'), 50],
  ['nothing', '', 0],
])('scores a candidate with %s', (_, text, score) => {
  expect(faithfulness('2 ma-na <gap> AN.NA.', [text])).toEqual([score]);
});
