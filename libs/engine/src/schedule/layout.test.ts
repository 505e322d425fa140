import { expect, test } from 'vitest';
import { builtInRecipes, recipeSchema } from '#schemas';
import { planBatch } from './layout.js';

const t5Small = { vocabSize: 32_128, dModel: 512, dFf: 2048, heads: 8, dKv: 64, decoderLayers: 6 };
const sizes = { rows: 144, waveRows: 576, sources: 80, scoredRows: 160, encoderTokens: 1024 };

test.each([
  ['sentences', 48, 8e9, { inWaves: true, rows: 576 }],
  ['sentences in little memory', 48, 4e8, { inWaves: false }],
  ['whole pages', 1024, 8e9, { inWaves: false, rows: 144 }],
])('%s are planned within the allowance', (_, sourceTokens, bytes, wanted) => {
  const shelf = { sources: Array(100), sourceTokens, newTokens: 3 * sourceTokens + 64 };
  const allowance = { ...sizes, bytes, tensorBytes: 2 ** 32, pastBytes: 1, crossBytes: 4 };
  const plan = planBatch(shelf, recipeSchema.parse(builtInRecipes.mbr), t5Small, allowance);
  expect(plan).toMatchObject(wanted);
  expect(plan.bytes).toBeLessThanOrEqual(bytes);
});
