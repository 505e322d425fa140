import { collect, type Input, openPairs, type Pair, pathAndName } from '#corpus';
import { InputError } from '#errors';
import { Memory } from '#mbr';
import { presets } from '#text';
import type { StoredJob } from '../objects/stored-job.js';

/** The memory's pairs that have both sides. */
export async function pairsIn(file: Input): Promise<Pair[]> {
  const pairs = (await collect(await openPairs(file))).filter((pair) => pair.source.trim() && pair.translation.trim());
  if (pairs.length === 0)
    throw new InputError(`${pathAndName(file).name} has no row with both a source and a translation.`);
  return pairs;
}

export const readPairs = async (stored: StoredJob): Promise<Pair[]> => pairsIn(await stored.checkedFile('memory'));

let latest: { key: string; memory: Promise<Memory> } | undefined;

async function index(stored: StoredJob): Promise<Memory> {
  const { normalize } = presets[stored.job.settings.preset];
  const pairs = await readPairs(stored);
  return new Memory(pairs.map(({ source, translation }) => ({ source: normalize(source), target: translation })));
}

/** The index is built once for all of a job's shards, and only the latest is kept. */
export function memoryOf(stored: StoredJob): Promise<Memory> {
  const key = JSON.stringify([stored.job.memory, stored.job.settings.preset]);
  if (latest?.key !== key) latest = { key, memory: index(stored) };
  latest.memory.catch(() => (latest = undefined));
  return latest.memory;
}
