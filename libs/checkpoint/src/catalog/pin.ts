import { isAbsolute } from 'node:path';
import { InputError } from '#errors';
import type { PinnedModel } from './schemas.js';
import { openCheckpoint } from '../weights/checkpoint.js';
import { readConfig } from '../families/config.js';
import type { ModelSpec } from '../families/spec.js';
import { type LanguagePair, languageTag, resolvePair } from '../tokenizer/languages.js';
import { parametersOf } from '../weights/shapes.js';
import { isControl, readSettings } from '../tokenizer/added-tokens.js';
import { loadTokenizer, tokenizerInputs, usesBytes } from '../tokenizer/load.js';
import type { Tokenizer } from '../tokenizer/tokenizer.js';
import { adapterContents, modelContents } from './contents.js';
import { locate } from './location.js';
import type { NamedManifest } from './manifests.js';
import { isOnHub, originOf } from './origin.js';

/** The most tokens that a model is given at once, with the prompt and the end token. */
export const maxSourceTokens = ({ positions }: ModelSpec): number =>
  Math.min(2048, positions.type === 'absolute' ? positions.count : Infinity);
/** About what prose takes in a language that the vocabulary knows. The engine refuses a source that takes less. */
const bytesPerSubword = 4;

/**
 * Fixes a model's content, without downloading its weights. A Hugging Face revision that is in the cache keeps its
 * commit, so that a run neither waits for the network nor changes by itself; `refresh` asks for the latest.
 */
export async function pinModel(manifest: NamedManifest, { refresh = false } = {}): Promise<PinnedModel> {
  const { name, revision } = manifest;
  const id = locate(manifest.id);
  if (revision && !isOnHub(id)) throw new InputError(`${name}: only a Hugging Face id has a revision. Remove it.`);
  const adapterId = manifest.adapter && locate(manifest.adapter);
  // What is at hand is checked now, so that a job is refused and does not fail later on a worker.
  if (isAbsolute(id)) {
    openCheckpoint(id, adapterId && isAbsolute(adapterId) ? adapterId : undefined).close();
    (await loadTokenizer(id)).encode('');
  }

  const origin = await originOf(id, modelContents);
  const digest = await origin.pin({ revision, refresh });
  const folder = await origin.fetch(digest, ['config.json', 'generation_config.json', 'tokenizer_config.json']);
  const architecture = readConfig(folder);
  const { spec } = architecture;
  return {
    name,
    id,
    ...(isOnHub(id) && { revision: digest }),
    digest,
    ...(adapterId && { adapter: await pinAdapter(adapterId, refresh) }),
    parameters: parametersOf(architecture),
    maxSourceBytes: (maxSourceTokens(spec) - 1) * (usesBytes(folder) ? 1 : bytesPerSubword),
  };
}

async function pinAdapter(id: string, refresh: boolean) {
  const origin = await originOf(id, adapterContents);
  return { id, digest: await origin.pin({ refresh }) };
}

/** Local folders with exactly the pinned content, downloaded if need be. */
export async function fetchModel(pinned: PinnedModel): Promise<{ folder: string; adapterFolder?: string }> {
  const { id, digest, adapter } = pinned;
  const adapterFolder = adapter && (await (await originOf(adapter.id, adapterContents)).fetch(adapter.digest));
  const folder = await (await originOf(id, modelContents)).fetch(digest);
  if (adapterFolder) await checkAddedTokens(folder, adapterFolder);
  return { folder, adapterFolder };
}

/** A folder with a model's configuration and tokenizer, without downloading its weights. */
export async function fetchTokenizerFolder({ id, digest }: PinnedModel): Promise<string> {
  return (await originOf(id, modelContents)).fetch(digest, ['generation_config.json', ...tokenizerInputs]);
}

export const fetchTokenizer = async (model: PinnedModel): Promise<Tokenizer> =>
  loadTokenizer(await fetchTokenizerFolder(model));

export interface ResolvedLanguages extends LanguagePair {
  /** The languages as tags such as `de` or `zh-Hant`, if they were asked for or the model has only one. */
  sourceTag?: string;
  targetTag?: string;
  needsPrompt: boolean;
}

/** Checks the languages that were asked for, and gives the model's own codes where it takes any. No weights are fetched. */
export async function resolveLanguages(model: PinnedModel, asked: LanguagePair): Promise<ResolvedLanguages> {
  const origin = await originOf(model.id, modelContents);
  const { needsPrompt } = readConfig(await origin.fetch(model.digest, ['config.json']));
  const languages = needsPrompt ? undefined : (await fetchTokenizer(model)).languages;
  const own = resolvePair(languages, asked, model.name);
  const tagOf = (side: 'from' | 'to') => {
    const code = own[side] ?? asked[side] ?? languages?.only?.[side];
    return code && languageTag(code);
  };
  return { ...own, sourceTag: tagOf('from'), targetTag: tagOf('to'), needsPrompt };
}

/** The model's tokenizer is the one used, so a token that only the adapter's has would be misread without a sign. */
async function checkAddedTokens(folder: string, adapterFolder: string): Promise<void> {
  const added = readSettings(adapterFolder).added.filter(({ content }) => !isControl(content));
  if (added.length === 0) return;
  const tokenizer = await loadTokenizer(folder);
  const missing = added.find(({ id, content }) => !tokenizer.encode(content).includes(id));
  if (missing) {
    throw new InputError(
      `${adapterFolder} was trained with the token ${missing.content}, which the model's tokenizer lacks. ` +
        `Put its tokenizer files in a copy of the model's folder, and use that.`,
    );
  }
}
