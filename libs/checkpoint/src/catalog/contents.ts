import { join } from 'node:path';
import { InputError } from '#errors';
import * as files from '../weights/files.js';
import { readJson } from '../json-file.js';
import { hasTokenizer, tokenizerFiles } from '../tokenizer/load.js';

/** Which files of a folder make a model, or an adapter. Logs, optimiser states and other formats are not among them. */
export interface Contents {
  kind: string;
  /** Picks them from a listing, or refuses it. Weights come last, so that a copy with its weights has the rest too. */
  pick(names: string[], place: string): string[];
  /** Whether a local copy, which Python may have begun, can be used as it is. */
  isComplete(names: string[], folder: string): boolean;
}

/** Where a model or an adapter lies. */
export interface Origin {
  /** The digest of its content. `refresh` asks the hub even about a revision that is in the cache. */
  pin(options: { revision?: string; refresh?: boolean }): Promise<string>;
  /** A local folder with that content; with `only`, at least those of its files. */
  fetch(digest: string, only?: string[]): Promise<string>;
}

export const modelContents: Contents = {
  kind: 'model',
  pick(names, place) {
    files.checkModelFiles(names, place);
    const shards = names.filter((name) => name.endsWith('.safetensors') && name !== files.adapterWeightsFile).sort();
    const weights = names.includes(files.singleFile) ? [files.singleFile] : [files.indexFile, ...shards];
    return ['config.json', ...tokenizerFiles(names).sort(), ...weights];
  },
  isComplete(names, folder) {
    const isSharded = !names.includes(files.singleFile) && names.includes(files.indexFile);
    const weights = isSharded ? readJson(files.indexSchema, join(folder, files.indexFile)) : [files.singleFile];
    return ['config.json', ...weights].every((name) => names.includes(name)) && hasTokenizer(folder);
  },
};

const adapterFiles = [files.adapterConfigFile, files.adapterWeightsFile];

export const adapterContents: Contents = {
  kind: 'adapter',
  pick(names, place) {
    files.checkAdapterFiles(names, place);
    return adapterFiles;
  },
  isComplete: (names) => adapterFiles.every((name) => names.includes(name)),
};

export function changedSincePinned(place: string): InputError {
  return new InputError(`${place} has changed since the job was made. Start the job again to use its new content.`);
}
