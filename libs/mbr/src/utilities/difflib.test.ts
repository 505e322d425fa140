import { expect, test } from 'vitest';
import recorded from '../../../../test/fixtures/metrics/difflib.json' with { type: 'json' };
import { pairwiseDifflib } from './difflib.js';

test("equals Python's ratio, on texts long enough for its junk heuristic too", () => {
  expect([...pairwiseDifflib(recorded.texts)]).toEqual(recorded.ratios.flat().map((ratio) => 100 * ratio));
});

test('refuses a text on which its quadratic time would show', () => {
  expect(() => pairwiseDifflib(['a', 'abc'.repeat(4000)])).toThrow(/up to 10000 characters/);
});
