import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { builtInRecipes, recipeSchema } from '#schemas';
import { admit, fairShare } from './admit.js';
import { groupByLength, halve, planBatch } from './plan.js';

const t5Small = { vocabSize: 32_128, dModel: 512, dFf: 2048, heads: 8, dKv: 64, decoderLayers: 6 };
const sizes = { rows: 144, waveRows: 576, sources: 80, scoredRows: 160, encoderTokens: 1024 };

test.each([
  ['sentences', 48, 8e9, { inWaves: true, rows: 576 }],
  ['sentences in little memory', 48, 4e8, { inWaves: false }],
  ['whole pages', 1024, 8e9, { inWaves: false, rows: 144 }],
])('%s are planned within the budget', (_, sourceTokens, bytes, wanted) => {
  const group = { sources: Array(100), sourceTokens, newTokens: 3 * sourceTokens + 64 };
  const budget = { ...sizes, bytes, tensorBytes: 2 ** 32, pastBytes: 1, crossBytes: 4 };
  const plan = planBatch(group, recipeSchema.parse(builtInRecipes.mbr), t5Small, budget);
  expect(plan).toMatchObject(wanted);
  expect(plan.bytes).toBeLessThanOrEqual(bytes);
});

const sourceOf = (length) => ({ tokens: Array(length).fill(3), newTokens: 3 * length, steps: length });
const task = (length, width) => ({ source: sourceOf(length), width });
const plan = { rows: 48, sources: 16, taskRows: 8, encodeAtOnce: 4, inWaves: false };
const tasks = fc.array(fc.tuple(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 1, max: 8 })), { minLength: 1 });

test('every source is in one group, longest first, and none is padded to over six times its own padding', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 2048 })), (lengths) => {
      const groups = groupByLength(lengths.map(sourceOf));
      const grouped = groups.flatMap(({ sources }) => sources.map(({ tokens }) => tokens.length));
      expect(grouped).toEqual(lengths.toSorted((a, b) => b - a));
      for (const { sources, sourceTokens } of groups) {
        expect(sourceTokens).toBeGreaterThanOrEqual(sources[0].tokens.length);
        expect(sourceTokens).toBeLessThanOrEqual(6 * (sources.at(-1).tokens.length + 15));
      }
    }),
  );
});

test('an empty batch always takes a task, and never more than it holds', async () => {
  await fc.assert(
    fc.property(tasks, fc.integer({ min: 1, max: 8 }), fc.boolean(), (sizes, lanes, inWaves) => {
      const waiting = sizes.map(([length, width]) => task(length, width));
      const share = () => fairShare({ ...plan, inWaves }, waiting, Array(lanes).fill([]), [waiting]);
      const taken = waiting.slice(0, admit(plan, [], waiting, 64, share));
      expect(taken.length).toBeGreaterThan(0);
      expect(taken.length).toBeLessThanOrEqual(plan.sources);
      expect(taken.reduce((sum, { width }) => sum + width, 0)).toBeLessThanOrEqual(plan.rows);
    }),
  );
});

test('a batch leaves half of a short queue to an idle lane', () => {
  const waiting = Array(6).fill(task(10, 4));
  expect(admit(plan, [], waiting, 16, () => fairShare(plan, waiting, [[], undefined], [waiting]) - 1e-6)).toBe(3);
});

test.each([
  ['with under a sixth of its rows free', [task(10, 41)], task(10, 1), 0],
  ['with a sixth of its rows free', [task(10, 40)], task(10, 1), 1],
  ['padded to less than the next source', [task(10, 4)], task(17, 1), 0],
])('a batch %s', (_, running, next, count) => {
  expect(admit(plan, running, [next], 16, () => Infinity)).toBe(count);
});

test('halving ends at one task', () => {
  expect([48, 9, 8].map((rows) => halve({ ...plan, rows })?.rows)).toEqual([24, 8, undefined]);
});
