import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '#errors';
import { familyFiles } from '../families/config.js';
import { isSettled, stampOf } from '../integrity/file-hash.js';
import { readJson } from '../json-file.js';
import { readSettings } from './added-tokens.js';
import { byteTokenizer } from './bytes.js';
import { tokenizerClasses } from './classes.js';
import { Folder } from './folder.js';
import type { Tokenizer } from './tokenizer.js';

export const settingsFiles = ['tokenizer_config.json', 'added_tokens.json'];

/** Every file that `loadTokenizer` may read. */
export const tokenizerInputs = ['config.json', ...settingsFiles, ...familyFiles];

/** The class that Transformers takes for a `model_type` when no file names one. */
const usualClasses = new Map(Object.entries({ bart: 'Bart', mbart: 'MBart', marian: 'Marian', m2m_100: 'M2M100' }));
const configSchema = z.object({ model_type: z.string().default(''), tokenizer_class: z.string().nullish() });

function classOf(folder: string): string {
  const config = readJson(configSchema, join(folder, 'config.json'));
  const named = (readSettings(folder).tokenizer_class ?? config.tokenizer_class)?.replace(/Tokenizer(Fast)?$/, '');
  const usual = usualClasses.get(config.model_type);
  // `PreTrained` is a bare tokenizer.json, which is read as T5's is.
  const name = named === 'ByT5' ? named : usual && named !== 'PreTrained' ? (named ?? usual) : 'T5';
  if (name === 'ByT5' || Object.hasOwn(tokenizerClasses, name)) return name;
  const known = [...Object.keys(tokenizerClasses), 'ByT5'].join(', ');
  throw new InputError(`The tokenizer of ${folder} is ${name}'s, and Karum reads only those of ${known}.`);
}

export const usesBytes = (folder: string): boolean => classOf(folder) === 'ByT5';

export function hasTokenizer(folder: string): boolean {
  const isThere = (name: string) => existsSync(join(folder, name));
  return usesBytes(folder) || tokenizerClasses[classOf(folder)].files.some((names) => names.every(isThere));
}

let latest: { key: string; tokenizer: Tokenizer } | undefined;

/** A large vocabulary takes a second to load, and a job asks for it several times, so the latest one is kept. */
export async function loadTokenizer(folder: string): Promise<Tokenizer> {
  const stats = tokenizerInputs.map((name) => statSync(join(folder, name), { throwIfNoEntry: false }));
  const key = [folder, ...stats.map((one) => one && stampOf(one))].join();
  if (latest?.key === key) return latest.tokenizer;
  const mayKeep = stats.every((one) => !one || isSettled(one));
  const tokenizer = await readTokenizer(folder);
  if (mayKeep) latest = { key, tokenizer };
  return tokenizer;
}

async function readTokenizer(folder: string): Promise<Tokenizer> {
  const [name, settings] = [classOf(folder), readSettings(folder)];
  if (name === 'ByT5') return byteTokenizer(settings.added);
  const kind = tokenizerClasses[name];
  if (hasTokenizer(folder)) return kind.load(new Folder(folder, settings, kind.language, name !== 'T5'));
  const files = kind.files.map((names) => names.join(' and ')).join(', or ');
  throw new InputError(
    `${folder} has no tokenizer. Copy in the base model's tokenizer_config.json, with any ${files}.`,
  );
}
