import { InputError, parseInput } from '#errors';
import { type JobModel, type JobOptions, jobOptionsSchema, type Settings } from '#schemas';
import type { Manifest, PinnedModel } from '#checkpoint';
import { builtInRecipes, columnOptionsSchema, defaultRecipe, recipeSchema } from '#schemas';
import { presets } from '#text';
import { versions } from '../versions.js';

export interface ChosenModel {
  pinned: PinnedModel;
  manifest: Manifest;
}

/** A model without its prompt writes nonsense, so its manifest or the options must give one. */
export function checkPrompt(name: string, manifest: Manifest, options: JobOptions): void {
  if ((options.prefix ?? options.preset ?? manifest.prefix ?? manifest.preset) !== undefined) return;
  throw new InputError(`No manifest gives the prompt of ${name}. Give --preset, or --prefix (which may be empty).`);
}

function jobModel({ pinned, manifest }: ChosenModel, options: JobOptions): JobModel {
  checkPrompt(pinned.name, manifest, options);
  const named = options.preset ?? manifest.preset;
  const preset = parseInput(jobOptionsSchema.shape.preset, named, `the preset of ${pinned.name}`) ?? 'plain';
  return { pinned, preset, prefix: options.prefix ?? manifest.prefix ?? presets[preset].prefix ?? '' };
}

/** The bytes that a model's prompt leaves for a normalised segment. */
export const roomOf = ({ pinned, prefix }: JobModel): number => pinned.maxSourceBytes - Buffer.byteLength(prefix);

/** Fills in what the options leave open: first from the manifests, then from the presets. */
export function resolveSettings(options: JobOptions, chosen: ChosenModel[]): Settings {
  const { recipe = defaultRecipe } = options;
  const models = chosen.map((model) => jobModel(model, options));
  const cramped = models.find((model) => roomOf(model) < 16);
  if (cramped) throw new InputError(`The prefix leaves ${cramped.pinned.name} no room for a source. Shorten it.`);
  const preset = models[0]?.preset ?? options.preset ?? 'plain';
  const sizes = models.map((model, i) => chosen[i].manifest.segmentBytes ?? presets[model.preset].segmentBytes);
  const wanted = options.segmentBytes ?? (models.length > 0 ? Math.min(...sizes) : presets[preset].segmentBytes);
  const full = typeof recipe === 'string' ? recipeSchema.parse(builtInRecipes[recipe]) : recipe;
  return {
    models,
    precision: models.length > 0 ? options.precision : undefined,
    preset,
    recipe: { ...full, utility: options.utility ?? full.utility, tokenize: full.tokenize ?? presets[preset].tokenize },
    seed: options.seed,
    segmentBytes: options.split === 'never' ? undefined : Math.min(wanted, ...models.map(roomOf)),
    columns: columnOptionsSchema.parse(options),
    versions,
  };
}
