import { z } from 'zod';
import { utilitySchema } from '#mbr';
import { tokenizerNames } from '#metrics';
import { generationSchema } from '#search';

/** How candidates are generated, and how one of them is selected. */
export const recipeSchema = generationSchema.safeExtend({
  utility: utilitySchema.default('bleu-chrf'),
  tokenize: z.enum(tokenizerNames).optional(),
});

export type Recipe = z.output<typeof recipeSchema>;
export type RecipeInput = z.input<typeof recipeSchema>;
