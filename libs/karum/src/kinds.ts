import { type JobStore, withKinds } from '#jobs';
import type { TrainingDetails, TranslationDetails } from '#schemas';
import { openStore } from '#store';
import { training } from '#training';
import { translation } from '#translation';

/** Every kind of job, by the `kind` in its record. */
const kinds = { translate: translation, train: training };

export type KarumStore = JobStore<TranslationDetails | TrainingDetails>;

/** Opens a folder or `s3://` address as a store of jobs; by default, `KARUM_STORE`. */
export async function openJobStore(location?: string): Promise<KarumStore> {
  return withKinds<TranslationDetails | TrainingDetails>(await openStore(location), kinds);
}
