import { z } from 'zod';
import { utilitySchema } from '#mbr';
import { builtInRecipes } from './built-in-recipes.js';
import { recipeSchema } from './recipe.js';
import { presetNames } from '#text';
import { precisions } from '#checkpoint';

export const recipeNames = Object.keys(builtInRecipes) as (keyof typeof builtInRecipes)[];

/** Left to itself, a union says only that the input is invalid. */
function faultOfRecipe(recipe: unknown): string {
  if (typeof recipe === 'string') return `expected one of ${recipeNames.join(', ')}`;
  const { issues } = recipeSchema.safeParse(recipe).error!;
  return issues.map(({ path, message }) => `${path.join('.')} ${message}`.trim()).join('; ');
}

/** How the input's columns are read. */
export const columnOptionsSchema = z.object({
  textColumn: z.string().min(1).optional(),
  idColumn: z.string().min(1).optional(),
  /** Holds human translations to score the job against. */
  referenceColumn: z.string().min(1).optional(),
  /** Carries the other columns to the output. */
  keepColumns: z.boolean().default(false),
});

/** What a user chooses about a job besides its input, models and memory. Each overrides the models' manifests. */
export const jobOptionsSchema = z.strictObject({
  ...columnOptionsSchema.shape,
  preset: z.enum(presetNames).optional(),
  prefix: z.string().max(1024).optional(),
  recipe: z.union([z.enum(recipeNames), recipeSchema], { error: ({ input }) => faultOfRecipe(input) }).optional(),
  /** Replaces the recipe's. */
  utility: utilitySchema.optional(),
  precision: z.enum(precisions).optional(),
  seed: z.int().min(0).default(0),
  split: z.enum(['auto', 'never']).default('auto'),
  segmentBytes: z.int().min(16).optional(),
});

export type JobOptions = z.output<typeof jobOptionsSchema>;
export type JobOptionsInput = z.input<typeof jobOptionsSchema>;

/** Jobs with a higher priority run first. */
export const prioritySchema = z.int().min(-10).max(10);
