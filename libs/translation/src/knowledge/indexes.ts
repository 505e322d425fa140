import { Memory } from '#mbr';
import { Onomasticon, type PresetName, presets, Terms } from '#text';
import type { StoredJob } from '../objects/stored-job.js';
import { pairsIn, readGlossary } from './read.js';

/** An index is built once for all of a job's shards, and only the latest is kept. A job without the file has none. */
function keepingLatest<T>(file: 'memory' | 'glossary', build: (stored: StoredJob, preset: PresetName) => Promise<T>) {
  let latest: { key: string; index: Promise<T> } | undefined;
  return (stored: StoredJob, preset = stored.job.settings.preset): Promise<T> | undefined => {
    if (!stored.job[file]) return undefined;
    const key = JSON.stringify([stored.job[file], preset]);
    if (latest?.key !== key) latest = { key, index: build(stored, preset) };
    latest.index.catch(() => (latest = undefined));
    return latest.index;
  };
}

async function normalisedMemory(stored: StoredJob, preset: PresetName) {
  const pairs = await pairsIn(await stored.checkedFile('memory'));
  return pairs.map(({ source, translation }) => ({ source: presets[preset].normalize(source), target: translation }));
}

export const memoryOf = keepingLatest(
  'memory',
  async (stored, preset) => new Memory(await normalisedMemory(stored, preset)),
);

/** The memory's translation of each normalised source. The first of equal sources stands. */
export async function exactMatchesOf(stored: StoredJob): Promise<Map<string, string>> {
  const pairs = stored.job.memory ? await normalisedMemory(stored, stored.job.settings.preset) : [];
  return new Map(pairs.reverse().map(({ source, target }) => [source.normalize(), target.trim()]));
}

export const glossaryOf = keepingLatest('glossary', async (stored, preset) => {
  const { names, terms } = await readGlossary(await stored.checkedFile('glossary'));
  const pairs = terms.map(({ source, translation }) => ({
    source: presets[preset].normalize(source),
    translation: translation.trim(),
  }));
  return { onomasticon: new Onomasticon(names), terms: new Terms(pairs) };
});
