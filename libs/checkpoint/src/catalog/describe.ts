import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { isS3 } from '#store';
import { readConfig } from '../families/config.js';
import type { LanguagePair } from '../tokenizer/languages.js';
import { hasTokenizer, loadTokenizer } from '../tokenizer/load.js';
import { parametersOf } from '../weights/shapes.js';
import type { Manifest } from './schemas.js';

interface FolderFacts extends LanguagePair {
  parameters?: number;
  /** A multilingual model's own codes. */
  languages?: string[];
}

export interface ModelFacts extends FolderFacts {
  origin: 'hub' | 'folder' | 's3';
  repository?: string;
}

/** By folder, since a large vocabulary takes a second to load. */
const known = new Map<string, FolderFacts>();

async function factsIn(folder: string): Promise<FolderFacts> {
  if (known.has(folder) || !existsSync(join(folder, 'config.json'))) return known.get(folder) ?? {};
  const architecture = readConfig(folder);
  const parameters = parametersOf(architecture);
  if (architecture.needsPrompt || !hasTokenizer(folder)) return { parameters };
  const { to, only } = (await loadTokenizer(folder)).languages ?? {};
  const facts = { parameters, ...only, languages: to?.size ? [...to.keys()] : undefined };
  known.set(folder, facts);
  return facts;
}

/** What a manifest and the small files on this machine say of a model. It downloads nothing and reads no weights. */
export async function describeModel({ id, revision, from, to, parameters }: Manifest): Promise<ModelFacts> {
  const origin = isS3(id) ? 's3' : isAbsolute(id) ? 'folder' : 'hub';
  const cached = async () => (await import('./hub-origin.js')).cachedSnapshot(id, revision);
  const folder = origin === 'hub' ? await cached() : origin === 'folder' ? id : undefined;
  // A model that cannot be read is still listed. A job that names it is told why.
  const found: FolderFacts = folder ? await factsIn(folder).catch(() => ({})) : {};
  return {
    from: from ?? found.from,
    to: to ?? found.to,
    languages: found.languages,
    parameters: found.parameters ?? parameters,
    origin,
    repository: origin === 'hub' ? id : undefined,
  };
}
