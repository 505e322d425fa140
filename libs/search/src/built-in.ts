import type { RecipeInput } from './recipe.js';

const beamsAndSamples: RecipeInput['searches'] = [
  { type: 'beam', beams: 6, groups: 3, diversityPenalty: 0.8 },
  { type: 'sample', count: 6, temperature: 0.6 },
  { type: 'sample', count: 6, temperature: 0.8 },
  { type: 'sample', count: 6, temperature: 1 },
];

export const builtInRecipes = {
  greedy: { searches: [{ type: 'greedy' }] },
  beam: { searches: [{ type: 'beam', beams: 4, keep: 1 }] },
  'deep-past': { searches: beamsAndSamples, repetitionPenalty: 1.3, utility: 'bleu-chrf' },
  mbr: { searches: beamsAndSamples, stopLoops: true },
} satisfies Record<string, RecipeInput>;

export const defaultRecipe = 'mbr';
