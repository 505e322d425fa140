import type { RecipeInput } from './recipe.js';

const faithful = { 'bleu-chrf': 2, faithfulness: 1 };

export const builtInRecipes = {
  greedy: { searches: [{ type: 'greedy' }] },
  beam: { searches: [{ type: 'beam', beams: 4, keep: 1 }] },
  'deep-past': {
    searches: [
      { type: 'beam', beams: 6, groups: 3, diversityPenalty: 0.8 },
      { type: 'sample', count: 6, temperature: 0.6 },
      { type: 'sample', count: 6, temperature: 0.8 },
      { type: 'sample', count: 6, temperature: 1 },
    ],
    repetitionPenalty: 1.3,
    utility: 'bleu-chrf',
  },
  mbr: {
    searches: [
      { type: 'beam', beams: 8 },
      { type: 'sample', count: 16, temperature: 0.6 },
    ],
    utility: faithful,
    stopLoops: true,
  },
  // Beams always resemble each other, so the first round needs a few samples for its agreement to mean anything.
  fast: {
    searches: [
      { type: 'beam', beams: 4 },
      { type: 'sample', count: 2, temperature: 0.6 },
      { type: 'sample', count: 8, temperature: 0.6, unlessAgreed: 0.45 },
    ],
    utility: faithful,
    stopLoops: true,
  },
} satisfies Record<string, RecipeInput>;

export const defaultRecipe = 'mbr';
