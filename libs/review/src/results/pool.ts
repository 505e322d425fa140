import type { SegmentPlace } from '#schemas';
import { pairwise } from '#mbr';
import { presets } from '#text';
import type { JobStore } from '#jobs';
import { openJob } from '#translation';
import { rowWith } from './rows.js';

/** A segment's candidates, each scored against every other under the job's present utility. */
export async function scorePool(store: JobStore, id: string, place: SegmentPlace) {
  const stored = await openJob(store, id);
  const { utility, settings } = stored.job;
  const { source, candidates = [] } = (await rowWith(stored, place, true)).segments[place.segment];
  const scores = pairwise(
    candidates.map(({ text }) => text),
    { utility, tokenize: settings.recipe.tokenize, source: presets[settings.preset].normalize(source) },
  );
  return { candidates, scores };
}
