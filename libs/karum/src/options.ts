import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import type { Input } from '#corpus';
import { codeOf, InputError, messageOf, parseInput } from '#errors';
import { type JobOptions, type JobOptionsInput, jobOptionsSchema, type RecipeInput, recipeNames } from '#schemas';
import { recipeSchema, shapeOf } from '#schemas';
import { resultOptions } from '#options';
import { engineChoiceSchema } from './engine.js';
import type { JobsOptions, Started } from './jobs/jobs.js';

export interface TranslateOptions extends Omit<JobOptionsInput, 'recipe'>, JobsOptions {
  /** A manifest's name, a Hugging Face id or a folder. Several pool their candidates. */
  model?: string | readonly string[];
  /** A LoRA adapter for the one model. */
  adapter?: string;
  /** A model that translates the other way, to judge the candidates. */
  reverseModel?: string;
  /** A file of known pairs, or the id of a job whose corrections they are. An exact match is used as it is. */
  memory?: Input;
  /** A file of terms with the translations that they must have, or an onomasticon. */
  glossary?: Input;
  /** A built-in recipe's name, a JSON file, or the recipe itself. */
  recipe?: string | RecipeInput;
  /** A file to write, or `-` for standard output. */
  output?: string;
  format?: string;
  nBest?: number;
  /** Hears what the job runs on, before it starts. */
  onStart?: (start: Started) => void;
}

const optionsSchema = jobOptionsSchema.extend({
  ...engineChoiceSchema.shape,
  model: z.preprocess((model) => [model ?? []].flat(), z.array(z.string().min(1))),
  adapter: z.string().min(1).optional(),
  reverseModel: z.string().min(1).optional(),
  ...shapeOf(resultOptions),
});

/** The recipe that `--recipe` means: a built-in one's name, or a JSON file. */
async function readRecipe(recipe: TranslateOptions['recipe']): Promise<JobOptions['recipe']> {
  if (typeof recipe !== 'string') return parseInput(recipeSchema.optional(), recipe, 'the recipe');
  const builtIn = recipeNames.find((name) => name === recipe);
  if (builtIn) return builtIn;
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(await readFile(recipe)));
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw new InputError(`Cannot read the recipe ${recipe}: ${messageOf(error)}`);
    throw new InputError(`There is no recipe ${recipe}. Give a JSON file, or one of: ${recipeNames.join(', ')}.`);
  }
  return parseInput(recipeSchema, value, `the recipe ${recipe}`);
}

/** Checks the options that shape the job and say where it runs. */
export async function parseOptions({ recipe, ...given }: Record<string, unknown> & Pick<TranslateOptions, 'recipe'>) {
  const options = parseInput(optionsSchema, { ...given, recipe: await readRecipe(recipe) }, 'options');
  if (options.adapter !== undefined && options.model.length !== 1) {
    throw new InputError("--adapter goes with exactly one --model. For an ensemble, name it in that model's manifest.");
  }
  return options;
}
