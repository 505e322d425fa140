import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '#errors';
import { readJson, readOptionalJson } from '../json-file.js';
import { bartVariants, describeBart } from './bart.js';
import type { Architecture } from './spec.js';
import { describeT5 } from './t5.js';

type Json = Record<string, unknown>;

interface Family {
  describe(config: Json, path: string, generationConfig: Json): Architecture;
  /** The files that are read beside config.json, the tokenizer's settings and the weights. Of a list, the first there. */
  files: (string | string[])[];
}

const generationFile = 'generation_config.json';
const t5: Family = { describe: describeT5, files: [['tokenizer.json', 'spiece.model']] };
const bart: Family = {
  describe: describeBart,
  files: [
    generationFile,
    'vocab.json',
    'source.spm',
    'target.spm',
    'merges.txt',
    'tokenizer.json',
    'sentencepiece.bpe.model',
  ],
};

/** By `model_type`. */
const families = new Map([
  ...['t5', 'mt5', 'umt5'].map((type) => [type, t5] as const),
  ...Object.keys(bartVariants).map((type) => [type, bart] as const),
]);

export const familyFiles = [...families.values()].flatMap(({ files }) => files.flat());

/** `config` is the content of a config.json, and `path` names it in messages. */
export function familyOf(config: Json, path: string): Family {
  const type = typeof config.model_type === 'string' ? config.model_type : 'missing';
  const family = families.get(type);
  if (family) return family;
  throw new InputError(`${path}: model_type is ${type}. Karum runs ${[...families.keys()].join(', ')}.`);
}

export function architectureOf(config: Json, path: string, generationConfig: Json = {}): Architecture {
  const architecture = familyOf(config, path).describe(config, path, generationConfig);
  const { vocabSize, startToken, endToken, forcedTokens, bannedSequences } = architecture.spec;
  const stray = [startToken, endToken, ...forcedTokens, ...bannedSequences.flat()].find((id) => id >= vocabSize);
  if (stray !== undefined) throw new InputError(`${path} names the token ${stray}, but vocab_size is ${vocabSize}.`);
  return architecture;
}

export function readConfig(folder: string): Architecture {
  const path = join(folder, 'config.json');
  const config = readJson(z.looseObject({}), path);
  const hasGeneration = familyOf(config, path).files.includes(generationFile);
  const generation = hasGeneration ? readOptionalJson(z.looseObject({}), join(folder, generationFile)) : {};
  return architectureOf(config, path, generation);
}
