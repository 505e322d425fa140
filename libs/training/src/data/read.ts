import { openPairs, openRows } from '#corpus';
import { checkCopy } from '#jobs';
import { tabletKey, withTablets } from '#labels';
import type { TrainingData } from '#schemas';
import { presets } from '#text';
import { copyName, type StoredTraining } from '../objects.js';
import type { TabletPair } from './hold-out.js';

/** A file's pairs in the notation that translating uses. Untranslated text is cut into segments, each its own target. */
export async function readPairs(stored: StoredTraining, data: TrainingData): Promise<TabletPair[]> {
  const { normalize, tidy, split, segmentBytes } = presets[data.preset];
  await checkCopy(stored.store, `${stored.folder}/${copyName(data.file)}`, stored.job.files[data.file]);
  const options = { textColumn: data.textColumn, translationColumn: data.targetColumn, keepColumns: true };
  const pairs: TabletPair[] = [];
  if (data.task === 'spans') {
    for await (const { row, tablet } of withTablets(await openRows(stored.file(data.file), options)))
      for (const source of split(row.text, segmentBytes).map(normalize))
        pairs.push({ tablet: tabletKey(tablet), source, target: source });
  } else {
    for await (const { row, tablet } of withTablets(await openPairs(stored.file(data.file), options)))
      pairs.push({ tablet: tabletKey(tablet), source: normalize(row.source), target: tidy(row.translation) });
  }
  return pairs;
}
