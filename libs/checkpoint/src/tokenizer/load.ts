import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '#errors';
import { readJson } from '../json-file.js';
import { readSettings } from './added-tokens.js';
import { byteTokenizer } from './bytes.js';
import { subwordTokenizer } from './subwords.js';
import { readTokenizerJson } from './tokenizer-json.js';
import type { Tokenizer } from './tokenizer.js';

const settingsFiles = ['tokenizer_config.json', 'added_tokens.json'];
const vocabularyFiles = ['tokenizer.json', 'spiece.model'];

/** Every file that `loadTokenizer` may read. */
export const tokenizerInputs = ['config.json', ...settingsFiles, ...vocabularyFiles];

/** The files that `loadTokenizer` reads, of those in a listing. */
export function tokenizerFiles(names: string[]): string[] {
  const vocabulary = vocabularyFiles.find((name) => names.includes(name));
  return names.filter((name) => [...settingsFiles, vocabulary].includes(name));
}

export function usesBytes(folder: string): boolean {
  const named =
    readSettings(folder).tokenizer_class ??
    readJson(z.object({ tokenizer_class: z.string().nullish() }), join(folder, 'config.json')).tokenizer_class;
  return named === 'ByT5Tokenizer';
}

export function hasTokenizer(folder: string): boolean {
  return vocabularyFiles.some((name) => existsSync(join(folder, name))) || usesBytes(folder);
}

export async function loadTokenizer(folder: string): Promise<Tokenizer> {
  const settings = readSettings(folder);
  if (usesBytes(folder)) return byteTokenizer(settings.added);
  const [json, spiece] = vocabularyFiles.map((name) => join(folder, name));
  if (existsSync(json)) {
    const spec = readTokenizerJson(json);
    const known = new Set(spec.added.map(({ id }) => id));
    return subwordTokenizer({ ...spec, added: [...spec.added, ...settings.added.filter(({ id }) => !known.has(id))] });
  }
  if (!existsSync(spiece)) {
    throw new InputError(
      `${folder} has no tokenizer. Copy in the base model's tokenizer_config.json, with its tokenizer.json or ` +
        `spiece.model unless it is a ByT5.`,
    );
  }
  const { readSpieceModel } = await import('./spiece-model.js');
  return subwordTokenizer(readSpieceModel(spiece, settings));
}
