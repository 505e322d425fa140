import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { InputError, parseInput } from '#errors';
import { type Manifest, manifestSchema } from './schemas.js';
import { writeWhole } from '#store';
import { presetNames } from '#text';
import { readConfig } from '../families/config.js';
import { readJson } from '../json-file.js';
import { locate, withFullPaths } from './location.js';

export type NamedManifest = Manifest & { name: string };

const validName = /^[A-Za-z0-9][\w.-]*$/;

/** This file lies one folder deeper once built. */
const bundled = fileURLToPath(new URL('../../../../', import.meta.url).href.replace(/(?<=\/)(dist\/)?$/, 'models'));

function ownFolder(): string {
  const { KARUM_MODELS, XDG_CONFIG_HOME } = process.env;
  return resolve(KARUM_MODELS || join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'karum', 'models'));
}

/** The file of each name. A later folder hides an earlier one's manifest of the same name. */
function filesIn(folders: string[]): Map<string, string> {
  const files = new Map<string, string>();
  for (const folder of folders.filter((path) => existsSync(path))) {
    for (const file of readdirSync(folder).sort()) {
      if (file.endsWith('.json') && validName.test(file)) files.set(file.slice(0, -'.json'.length), join(folder, file));
    }
  }
  return files;
}

const allFiles = () => filesIn([bundled, ownFolder()]);

/** An operator who sets KARUM_MODELS has chosen what requests may load. */
function servedFiles(): Map<string, string> {
  if (!process.env.KARUM_MODELS) return allFiles();
  if (!existsSync(ownFolder())) throw new InputError(`KARUM_MODELS is ${ownFolder()}, which does not exist.`);
  return filesIn([ownFolder()]);
}

function read([name, path]: [string, string]): NamedManifest {
  return { name, ...withFullPaths(readJson(manifestSchema, path), dirname(path)) };
}

export const listManifests = (): NamedManifest[] => [...allFiles()].map(read);

/** The models that a server offers: those in KARUM_MODELS, or all manifests when it is not set. */
export const listServedManifests = (): NamedManifest[] => [...servedFiles()].map(read);

/** For a name that came in a request: it is never read as a path or a Hugging Face id. */
export function findServedManifest(name: string): NamedManifest {
  const files = servedFiles();
  const path = files.get(name);
  if (!path) throw new InputError(`There is no model ${name} here. Choose from: ${[...files.keys()].join(', ')}.`);
  return read([name, path]);
}

/** The manifest that a trained model carries in its folder. */
export const folderManifestFile = 'karum.json';

/** A manifest by its name or in its folder, or a bare one for a folder, an `s3://` prefix or a Hugging Face id. */
export function findManifest(model: string): NamedManifest {
  const path = allFiles().get(model) ?? [resolve(model, folderManifestFile)].find((own) => existsSync(own));
  return path ? read([model, path]) : { name: model, id: locate(model) };
}

/** The path that a new manifest of this name would have. */
export function checkNewManifest(name: string): string {
  if (!validName.test(name)) {
    throw new InputError(`A model's name is a letter or digit, then any of those, ".", "_" and "-"; not "${name}".`);
  }
  const path = join(ownFolder(), `${name}.json`);
  if (existsSync(path)) throw new InputError(`${path} exists already. Edit it, delete it or choose another name.`);
  return path;
}

/** Returns the path of the new file. */
export async function addManifest({ name, ...fields }: NamedManifest): Promise<string> {
  const path = checkNewManifest(name);
  const manifest = parseInput(manifestSchema, fields, `model ${name}`);
  const preset = parseInput(z.enum(presetNames).optional(), manifest.preset, `model ${name}: preset`);
  const located = { ...manifest, id: locate(manifest.id), adapter: manifest.adapter && locate(manifest.adapter) };
  const isTold = manifest.prefix !== undefined || preset || manifest.to;
  if (!isTold && (!isAbsolute(located.id) || readConfig(located.id).needsPrompt)) {
    throw new InputError(
      'A model without its prompt writes nonsense. Give --prefix (it may be empty) or --preset, or --to if it takes none.',
    );
  }
  await writeWhole(path, `${JSON.stringify(located, null, 2)}\n`);
  return path;
}
