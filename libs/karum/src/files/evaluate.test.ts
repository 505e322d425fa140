import { expect, test } from 'vitest';
import { evaluate } from './evaluate.js';

const references = [['the wall fell down at dawn', 'send me three minas of tin']];

test('keeps the baseline apart from the references', async () => {
  const output = ['the wall fell down at noon', 'send me three minas'];
  const { score, baseline } = await evaluate(output, { references, baseline: references[0] });
  expect(score).toBe((await evaluate(output, { references })).score);
  expect(baseline).toMatchObject({ score: 100, difference: { score: score - 100 } });
});

test.each([
  [[], [[]], 'no rows to score'],
  [['a'], [], 'at least one reference'],
])('refuses %j against %j', async (output, references, message) => {
  await expect(evaluate(output, { references })).rejects.toThrow(message);
});
