import { extname } from 'node:path';
import { type Input, openPairs } from '#corpus';
import { InputError } from '#errors';
import { digestOf, type JobFile, type JobStore, storeJob, type SubmitOptions } from '#jobs';
import type { Job, Settings } from '#schemas';
import { incomingFile, isTexts, type JobInput, openInput } from './input.js';
import { checkRecipe, checkRows, type Limits } from './limits.js';

export interface Submission extends SubmitOptions {
  input: JobInput;
  /** A file of pairs to retrieve from. */
  memory?: Input;
  settings: Settings;
  /** A file is measured unzipped. */
  limits?: Limits;
}

/** Content counts and location does not. A file's extension gives its format; an ensemble's names label candidates. */
function identityOf({ models, ...settings }: Settings, files: (JobFile | undefined)[]): string {
  return digestOf([
    settings,
    files.map((file) => file && [file.digest, extname(file.name).toLowerCase()]),
    models.map(({ pinned: { name, digest, adapter, maxSourceBytes }, prefix, preset }) => {
      return [digest, adapter?.digest, maxSourceBytes, prefix, preset, models.length > 1 && name];
    }),
  ]);
}

/** Refuses what can be seen to be wrong from the files' first lines. */
async function check({ input, memory, settings, limits }: Submission): Promise<void> {
  if (settings.models.length === 0 && memory === undefined) {
    throw new InputError('There is nothing to translate with. Give a model, or a memory of pairs.');
  }
  // With limits, `checkRows` reads the files whole.
  if (limits) return checkRecipe(settings, limits);
  if (!isTexts(input)) await (await openInput(input, settings.columns)).close();
  if (memory !== undefined) await (await openPairs(memory)).close();
}

/** Stores a translation. If the same one is there already it is that job, selected with the submitted utility. */
export async function submitJob(store: JobStore, submission: Submission): Promise<{ job: Job; created: boolean }> {
  const { settings, limits } = submission;
  await check(submission);
  const files = {
    input: incomingFile(submission.input, limits?.fileBytes),
    memory: submission.memory === undefined ? undefined : incomingFile(submission.memory, limits?.memoryBytes),
  };
  const [input, memory] = await Promise.all([files.input.describe(), files.memory?.describe()]);
  async function fields(known?: Job) {
    if (limits && !known) await checkRows(submission.input, submission.memory, settings, limits);
    const { utility } = settings.recipe;
    return { kind: 'translate', input, memory, settings, utility, round: known?.round ?? 0 } as const;
  }
  return storeJob<Job>(store, { identity: identityOf(settings, [input, memory]), files, fields }, submission);
}
