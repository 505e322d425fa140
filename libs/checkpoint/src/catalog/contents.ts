import { z } from 'zod';
import { InputError } from '#errors';
import * as files from '../weights/files.js';
import { familyOf } from '../families/config.js';
import { parseJson } from '../json-file.js';
import { hasTokenizer, settingsFiles } from '../tokenizer/load.js';

/** Which files of a folder make a model, or an adapter. Logs, optimiser states and other formats are not among them. */
export interface Contents {
  kind: string;
  /** Picks them from a listing, or refuses it. Weights come last, so that a copy with its weights has the rest too. */
  pick(names: string[], place: string, read: (name: string) => Promise<Buffer>): Promise<string[]>;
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
  async pick(names, place, read) {
    files.checkModelFiles(names, place);
    const path = `${place}/config.json`;
    const family = familyOf(parseJson(z.looseObject({}), await read('config.json'), path), path);
    const others = [...settingsFiles, ...family.files].flatMap(
      (one) => [one].flat().find((name) => names.includes(name)) ?? [],
    );
    return ['config.json', ...others.sort(), ...files.weightFiles(names)];
  },
  isComplete(names, folder) {
    if (!names.includes('config.json') || files.weightFiles(names).length === 0) return false;
    return files.shardsIn(folder, names).every((name) => names.includes(name)) && hasTokenizer(folder);
  },
};

const adapterFiles = [files.adapterConfigFile, files.adapterWeightsFile];

export const adapterContents: Contents = {
  kind: 'adapter',
  async pick(names, place) {
    files.checkAdapterFiles(names, place);
    return adapterFiles;
  },
  isComplete: (names) => adapterFiles.every((name) => names.includes(name)),
};

export function changedSincePinned(place: string): InputError {
  return new InputError(`${place} has changed since the job was made. Start the job again to use its new content.`);
}
