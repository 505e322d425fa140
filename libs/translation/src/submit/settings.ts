import { InputError, parseInput } from '#errors';
import { type JobModel, type JobOptions, jobOptionsSchema, type Settings } from '#schemas';
import { languageTag, type Manifest, type PinnedModel, type ResolvedLanguages, resolveLanguages } from '#checkpoint';
import { builtInRecipes, columnOptionsSchema, defaultRecipe, recipeSchema } from '#schemas';
import { weightsOf } from '#mbr';
import { presets } from '#text';
import { checkUtility, fitUtility, type Means } from '../utility.js';
import { versions } from '../versions.js';

export interface ChosenModel {
  pinned: PinnedModel;
  manifest: Manifest;
  /** Without them, the model is taken to need a prompt and no language codes. */
  languages?: ResolvedLanguages;
}

type Prompting = Pick<JobOptions, 'preset' | 'prefix' | 'from' | 'to'>;

/** Checks the languages that the options, or else the manifest, ask of a model. */
export async function withLanguages({ pinned, manifest }: ChosenModel, options: Prompting): Promise<ChosenModel> {
  const asked = { from: options.from ?? manifest.from, to: options.to ?? manifest.to };
  const languages = await resolveLanguages(pinned, asked);
  // A T5 is told its languages by its prompt, so asking for others would change nothing.
  for (const side of languages.needsPrompt && options.prefix === undefined ? (['from', 'to'] as const) : []) {
    if (manifest[side] === undefined || languageTag(manifest[side]) === languageTag(asked[side]!)) continue;
    throw new InputError(
      `The prompt of ${pinned.name} is for --${side} ${manifest[side]}, not ${asked[side]}. Give --prefix too, or use another model.`,
    );
  }
  return { pinned, manifest, languages };
}

/** How one model is asked. A model that needs a prompt writes nonsense without it, so the manifest or the options must give one. */
export function promptOf({ pinned, manifest, languages }: ChosenModel, options: Prompting): Omit<JobModel, 'pinned'> {
  const { needsPrompt = true, from, to } = languages ?? {};
  const [named, prefix] = [options.preset ?? manifest.preset, options.prefix ?? manifest.prefix];
  if (needsPrompt && (named ?? prefix) === undefined)
    throw new InputError(
      `No manifest gives the prompt of ${pinned.name}. Give --preset, or --prefix (which may be empty).`,
    );
  const preset = parseInput(jobOptionsSchema.shape.preset, named, `the preset of ${pinned.name}`) ?? 'plain';
  return {
    preset,
    prefix: prefix ?? (needsPrompt ? presets[preset].prefix : '') ?? '',
    ...(from && { from }),
    ...(to && { to }),
  };
}

function jobModels(chosen: ChosenModel[], options: JobOptions): JobModel[] {
  const needsPrompt = ({ languages }: ChosenModel) => languages?.needsPrompt ?? true;
  return chosen.map((model) => {
    // In a mixed ensemble, `--prefix` is for the models that take a prompt. Another would translate it.
    const isExempt = !needsPrompt(model) && chosen.some(needsPrompt);
    return { pinned: model.pinned, ...promptOf(model, isExempt ? { ...options, prefix: undefined } : options) };
  });
}

function targetLanguageOf(chosen: ChosenModel[], { to }: JobOptions): string | undefined {
  const [language, other] = new Set(chosen.flatMap(({ languages }) => languages?.targetTag ?? []));
  if (other !== undefined)
    throw new InputError(`These models write different languages, ${language} and ${other}. Give --to.`);
  return language ?? (to && languageTag(to));
}

/** BLEU's usual tokens are words between spaces, which some languages do not write. */
function tokensOf(language = ''): 'zh' | 'char' | undefined {
  if (/^(zh|yue)\b/.test(language)) return 'zh';
  return /^(ja|th|lo|km|my|bo)\b/.test(language) ? 'char' : undefined;
}

/** The bytes that a model's prompt leaves for a normalised segment. */
export const roomOf = ({ pinned, prefix }: JobModel): number => pinned.maxSourceBytes - Buffer.byteLength(prefix);

/** What a job has besides its options and models. */
export interface Extras extends Pick<Means, 'memory' | 'glossary'> {
  reverse?: ChosenModel;
}

/** A model that translates the other way takes the job's languages swapped, and its prompt from its own manifest. */
export const withLanguagesReversed = (model: ChosenModel, { from, to }: Prompting): Promise<ChosenModel> =>
  withLanguages(model, { from: to, to: from });

/** Fills in what the options leave open: first from the manifests, then from the presets. */
export function resolveSettings(
  options: JobOptions,
  chosen: ChosenModel[],
  { reverse, ...files }: Extras = {},
): Settings {
  const { recipe = defaultRecipe } = options;
  const models = jobModels(chosen, options);
  const language = targetLanguageOf(chosen, options);
  const cramped = models.find((model) => roomOf(model) < 16);
  if (cramped) throw new InputError(`The prefix leaves ${cramped.pinned.name} no room for a source. Shorten it.`);
  const preset = models[0]?.preset ?? options.preset ?? 'plain';
  const sizes = models.map((model, i) => chosen[i].manifest.segmentBytes ?? presets[model.preset].segmentBytes);
  const wanted = options.segmentBytes ?? (models.length > 0 ? Math.min(...sizes) : presets[preset].segmentBytes);
  const full = typeof recipe === 'string' ? recipeSchema.parse(builtInRecipes[recipe]) : recipe;
  const reverseModel = reverse && { pinned: reverse.pinned, ...promptOf(reverse, {}) };
  const means = { models, reverseModel, ...files };
  const utility = options.utility ? checkUtility(options.utility, means) : fitUtility(full.utility, means);
  if (reverse && !weightsOf(utility).reverse)
    throw new InputError(
      'The utility has no term for --reverse-model. Add one, as in --utility bleu-chrf=1,reverse=1.',
    );
  if (files.glossary && models.length === 0) throw new InputError('A glossary guides a model. Give --model too.');
  return {
    models,
    reverseModel,
    precision: models.length > 0 ? options.precision : undefined,
    preset,
    language,
    recipe: {
      ...full,
      utility,
      tokenize: full.tokenize ?? tokensOf(language) ?? presets[preset].tokenize,
    },
    seed: options.seed,
    segmentBytes: options.split === 'never' ? undefined : Math.min(wanted, ...models.map(roomOf)),
    columns: columnOptionsSchema.parse(options),
    versions,
  };
}
