import type { SegmentPlace } from '#schemas';
import { isPairTerm, pairwise, type Utility, weightsOf } from '#mbr';
import type { JobStore } from '#jobs';
import { openJob } from '#translation';
import { Corrections } from '../corrections/corrections.js';
import { rowWith } from './rows.js';

/** The terms that compare two candidates. The others would only shift a whole row of the table. */
function metricsOf(utility: Utility): Utility | undefined {
  const metrics = Object.entries(weightsOf(utility)).filter(([term, weight]) => isPairTerm(term) && weight);
  return metrics.length > 0 ? Object.fromEntries(metrics) : undefined;
}

/** A segment's candidates, each scored against every other by the metrics of the job's present utility. */
export async function scorePool(store: JobStore, id: string, place: SegmentPlace) {
  const stored = await openJob(store, id);
  const { utility, settings } = stored.job;
  const { candidates = [] } = (await rowWith(stored, place, await Corrections.of(stored), true)).segments[
    place.segment
  ];
  const scores = pairwise(candidates, { utility: metricsOf(utility), tokenize: settings.recipe.tokenize });
  return { candidates, scores };
}
