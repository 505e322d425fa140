import { checkOutput, type Input } from '#corpus';
import { InputError } from '#errors';
import { openStore } from '#store';
import { encodePairs, type PairBatches } from '../records.js';

export const splits = ['stage1', 'stage2', 'stage3', 'validation'] as const;
export type Split = (typeof splits)[number];
const setFormats = ['jsonl', 'parquet'] as const;
export type SetFormat = (typeof setFormats)[number];

const card = 'README.md';
const mark = '<!-- Written by karum label stages, which replaces this set when it runs again. -->';
const files = splits.flatMap((split) => setFormats.map((format) => `${split}.${format}`));

/** The folder of a staged set. It replaces only what an earlier run wrote. */
export async function openSetFolder(location: string, format: SetFormat, inputs: readonly (Input | undefined)[]) {
  for (const name of [card, ...files]) await checkOutput({ path: `${location}/${name}`, format, inputs });
  const store = await openStore(location);
  const foreign = (await store.names('')).find((name) => name === card || files.includes(name));
  if (foreign !== undefined && !(await store.get(card))?.includes(mark)) {
    throw new InputError(`${location} has a ${foreign} that this command did not write. Choose another folder.`);
  }
  return {
    /** An old stage must never lie beside a new validation set, even after a crash. */
    async clear(): Promise<void> {
      await store.put(card, `This set is unfinished.\n\n${mark}\n`);
      for (const name of files) await store.delete(name);
    },
    write: (split: Split, batches: PairBatches) => store.put(`${split}.${format}`, encodePairs(batches, format)),
    writeCard: (text: string) => store.put(card, `${text}\n\n${mark}\n`),
  };
}
