import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '#errors';
import { readJson } from '../json-file.js';
import type { Architecture } from './spec.js';
import { describeT5 } from './t5.js';

/** By `model_type`. */
const families = new Map(['t5', 'mt5', 'umt5'].map((type) => [type, describeT5]));

/** `json` is the content of a config.json, and `path` names it in messages. */
export function architectureOf(json: Record<string, unknown>, path: string): Architecture {
  const type = typeof json.model_type === 'string' ? json.model_type : 'missing';
  const describe = families.get(type);
  if (describe) return describe(json, path);
  throw new InputError(`${path}: model_type is ${type}. Karum runs ${[...families.keys()].join(', ')}.`);
}

export function readConfig(folder: string): Architecture {
  const path = join(folder, 'config.json');
  return architectureOf(readJson(z.looseObject({}), path), path);
}
