import { z } from 'zod';
import { utilitySchema } from '#mbr';
import { columnOptions, jobOptions, type Option, type Options, serveOptions } from '#options';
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

const types = {
  text: z.string().min(1),
  column: z.string().min(1),
  sheet: z.string().min(1),
  language: z.string().min(1).max(50),
  prompt: z.string().max(1024),
  integer: z.int().min(0),
  number: z.number().min(0),
  on: z.boolean(),
  off: z.boolean(),
  preset: z.enum(presetNames),
  precision: z.enum(precisions),
  recipe: z.union([z.enum(recipeNames), recipeSchema], { error: ({ input }) => faultOfRecipe(input) }),
  utility: utilitySchema,
};

type Rule<O extends Option> = O extends { choices: readonly (infer C)[] } ? z.ZodType<C, C> : (typeof types)[O['type']];
type Shape<T extends Options> = {
  -readonly [K in keyof T]: T[K] extends { default: unknown } ? z.ZodDefault<Rule<T[K]>> : z.ZodOptional<Rule<T[K]>>;
};

function fieldOf({ type, choices, min, max, help, default: given }: Option) {
  let rule: z.ZodType = choices ? z.enum(choices) : types[type];
  if (min !== undefined) rule = (rule as z.ZodNumber).min(min);
  if (max !== undefined) rule = (rule as z.ZodNumber).max(max);
  return (given === undefined ? rule.optional() : rule.default(given)).describe(help);
}

/** The fields that validate a table of `#options`. */
export function shapeOf<T extends Options>(options: T): Shape<T> {
  return Object.fromEntries(Object.entries(options).map(([name, option]) => [name, fieldOf(option)])) as Shape<T>;
}

export const columnOptionsSchema = z.object(shapeOf(columnOptions));
export const jobOptionsSchema = z.strictObject(shapeOf(jobOptions));
export const serveOptionsSchema = z.strictObject(shapeOf(serveOptions));

export type JobOptions = z.output<typeof jobOptionsSchema>;
export type JobOptionsInput = z.input<typeof jobOptionsSchema>;
export type ServeOptions = z.input<typeof serveOptionsSchema>;
