import { type JobStore, withKinds } from '#jobs';
import type { TranslationDetails } from '#schemas';
import { openStore } from '#store';
import { translation } from '#translation';

/** Every kind of job, by the `kind` in its record. */
const kinds = { translate: translation };

export type KarumStore = JobStore<TranslationDetails>;

/** Opens a folder or `s3://` address as a store of jobs; by default, `KARUM_STORE`. */
export async function openJobStore(location?: string): Promise<KarumStore> {
  return withKinds(await openStore(location), kinds);
}
