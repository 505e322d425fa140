// Turns a finished translation into a training plan, whose files are uploads like any other's.
import { parse } from 'node:path';
import { InputError } from '#errors';
import { saveUpload } from '#jobs';
import type { KarumStore } from '#karum';
import { encodePairs } from '#labels';
import { type JobTraining, type TrainRequest, trainingPlanSchema } from '#schemas';
import { openJob } from '#translation';
import { selectFromJob } from './labels.js';

type Selection = Awaited<ReturnType<typeof selectFromJob>>;

/** With fewer, the fifth that is held out could not tell one checkpoint from another. */
const leastCorrectionsToValidate = 50;
const mostValidationPairs = 200;

async function* pairsBy({ pairs }: Selection, origins: readonly string[]) {
  for await (const batch of pairs()) yield batch.filter(({ origin }) => origins.includes(origin));
}

export async function planFromJob(
  store: KarumStore,
  id: string,
  { minConfidence, validation, name, ...options }: JobTraining,
  maxFileBytes: number,
): Promise<TrainRequest> {
  const selection = await selectFromJob(store, id, minConfidence);
  const { job } = await openJob(store, id);
  const { corrected } = selection;
  const confident = minConfidence === undefined ? 0 : selection.counts.kept - corrected;
  if (corrected + confident === 0) {
    const others = minConfidence === undefined ? '' : `, and no pair with a confidence of ${minConfidence} or more`;
    throw new InputError(`There is nothing to train on: the job has no corrections${others}.`);
  }

  // A model would score 100 against its own translations, so the checkpoint that changed least would win. So when it goes on from
  // itself, only corrections are held out. They are in a file of their own, since a share is taken of the first file.
  const own = job.settings.models.find(({ pinned }) => pinned.name === options.model);
  const share = Math.min(0.2, mostValidationPairs / corrected);
  const heldOut = own && (corrected >= leastCorrectionsToValidate ? share : 'none');
  const sets = own
    ? [
        { label: 'corrections', origins: ['human'], count: corrected },
        { label: 'confident', origins: ['model'], count: confident },
      ]
    : [{ label: 'pairs', origins: confident > 0 ? ['human', 'model'] : ['human'], count: corrected + confident }];
  const files: string[] = [];
  for (const { label, origins } of sets.filter(({ count }) => count > 0)) {
    const bytes = encodePairs(pairsBy(selection, origins), 'jsonl');
    files.push((await saveUpload(store, `${parse(job.name).name}.${label}.jsonl`, bytes, maxFileBytes)).id);
  }

  // Any other model that is served has a prompt and a notation of its own.
  const { preset, language } = job.settings;
  const prompting = own
    ? { preset: own.preset, prefix: own.prefix, from: own.from, to: own.to ?? language }
    : options.new && { preset, to: language };
  const plan = trainingPlanSchema.parse({
    ...prompting,
    ...options,
    validation: validation ?? heldOut,
    stages: [{ files }],
  });
  return { ...plan, kind: 'train', new: options.new, name: name ?? `Training on ${job.name}`.slice(0, 200) };
}
