import type { RecipeInput } from './recipe.js';

/**
 * Most pools agree at once, so a second round runs only where the first does not. Beams always resemble each other, so the
 * first round needs samples for its agreement to mean anything. A job leaves out the terms that it has no means for.
 */
const inTwoRounds = (samples: number, ...more: RecipeInput['searches']): RecipeInput => ({
  searches: [
    { type: 'beam', beams: 4 },
    { type: 'sample', count: samples, temperature: 0.6 },
    { type: 'beam', beams: 8, unlessAgreed: 0.55 },
    ...more,
  ],
  utility: { 'bleu-chrf': 1, chrf: 1, faithfulness: 1, reverse: 0.5, memory: 3, names: 1.5 },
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
  mbr: inTwoRounds(4, { type: 'sample', count: 8, temperature: 0.6 }),
  fast: inTwoRounds(3),
} satisfies Record<string, RecipeInput>;

export const defaultRecipe = 'mbr';
