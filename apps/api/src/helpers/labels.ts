import type { Histogram, LabelsQuery } from '#schemas';
import { encodePairs, runOfJob, selectPairs } from '#labels';
import { JobStateError, jobStatus } from '#jobs';
import { readSteadyRows } from '#review';
import type { KarumStore } from '#karum';

export async function selectFromJob(store: KarumStore, id: string, minConfidence?: number) {
  const status = await jobStatus(store, id);
  if (status.state !== 'done') throw new JobStateError(`Job ${id} is not done. Pseudo-labels come from a whole job.`);
  return selectPairs(runOfJob(status, await readSteadyRows(store, id)), { minConfidence });
}

export async function histogramOf(store: KarumStore, id: string): Promise<Histogram> {
  const { counts, corrected, confidences } = await selectFromJob(store, id);
  let below = 0;
  const atLeast = Array.from({ length: 101 }, (_, percent) => {
    while (confidences[below] < percent / 100) below++;
    return confidences.length - below;
  });
  return { segments: counts.read, corrected, atLeast };
}

export async function labelsOf(store: KarumStore, id: string, { format, minConfidence }: LabelsQuery) {
  return encodePairs((await selectFromJob(store, id, minConfidence)).pairs(), format);
}
