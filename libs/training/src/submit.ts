import { extname } from 'node:path';
import { type Input, openPairs, openRows } from '#corpus';
import { digestOf, type JobStore, storeJob, type SubmitOptions } from '#jobs';
import type { TrainingJob, TrainingSettings } from '#schemas';
import { incomingFile } from '#translation';
import { copyName } from './objects.js';
import { mainTask } from './settings.js';

export interface TrainingSubmission extends SubmitOptions {
  /** As the settings number them. */
  inputs: Input[];
  settings: TrainingSettings;
  maxFileBytes?: number;
}

/** Refuses what can be seen to be wrong from the files' first lines. */
async function check({ inputs, settings }: TrainingSubmission): Promise<void> {
  const { file } = settings.validation;
  const all = [
    ...settings.stages.flatMap(({ data }) => data),
    ...(file === undefined ? [] : [{ ...mainTask(settings), file }]),
  ];
  for (const { file, task, textColumn, targetColumn } of all) {
    const open = task === 'spans' ? openRows : openPairs;
    await (await open(inputs[file], { textColumn, translationColumn: targetColumn })).close();
  }
}

/** Stores a training job. If the same one is there already it is that job. */
export async function submitTraining(store: JobStore, submission: TrainingSubmission) {
  await check(submission);
  const { settings: training } = submission;
  const incoming = submission.inputs.map((input) => incomingFile(input, submission.maxFileBytes));
  const files = await Promise.all(incoming.map((file) => file.describe()));
  const { base } = training;
  const identity = digestOf([
    { ...training, base: 'pinned' in base ? [base.pinned.digest, base.pinned.adapter?.digest] : base },
    files.map(({ digest, name }) => [digest, extname(name).toLowerCase()]),
  ]);
  const copies = Object.fromEntries(incoming.map((file, i) => [copyName(i), file]));
  const fields = async () => ({ kind: 'train', input: files[0], files, training }) as const;
  return storeJob<TrainingJob>(store, { identity, files: copies, fields }, submission);
}
