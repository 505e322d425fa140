import type { RecipeInput } from './recipe.js';

/**
 * Wide beams help a model that is unsure and hurt one that is not, so they run only where a first round disagrees. Beams
 * always resemble each other, so that round needs samples for its agreement to mean anything.
 */
const widening = (samples: number, unlessAgreed: number): RecipeInput => ({
  searches: [
    { type: 'beam', beams: 4 },
    { type: 'sample', count: samples, temperature: 0.6 },
    { type: 'beam', beams: 8, unlessAgreed },
  ],
  utility: { 'bleu-chrf': 2, faithfulness: 1, reverse: 1 },
  stopLoops: true,
});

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
  mbr: widening(24, 0.5),
  fast: widening(3, 0.55),
} satisfies Record<string, RecipeInput>;

export const defaultRecipe = 'mbr';
