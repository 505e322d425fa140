import { extname } from 'node:path';
import { z } from 'zod';
import { type Input, openPairs } from '#corpus';
import { InputError } from '#errors';
import { digestOf, type JobFile, findJob, jobIdSchema, type JobStore, Slot, storeJob } from '#jobs';
import { type SubmitOptions, unlessDamaged } from '#jobs';
import type { Job, JobModel, Settings } from '#schemas';
import { isPairs, type PairsInput, readGlossary } from '../knowledge/read.js';
import { incomingFile, isTexts, type JobInput, openInput } from './input.js';
import { checkRecipe, checkRows, type Limits } from './limits.js';

export interface Submission extends SubmitOptions {
  input: JobInput;
  memory?: PairsInput;
  glossary?: Input;
  settings: Settings;
  /** A file is measured unzipped. */
  limits?: Limits;
}

/**
 * A digest of the settings and of the files' and models' content, without their paths or which columns an output keeps.
 * A file's extension counts since it gives the format, and in an ensemble a model's name since candidates carry it.
 */
function identityOf({ models, reverseModel, ...settings }: Settings, files: (JobFile | undefined)[]): string {
  const contentOf = ({ pinned: { name, digest, adapter, maxSourceBytes }, prefix, preset, from, to }: JobModel) => {
    return [digest, adapter?.digest, maxSourceBytes, prefix, preset, from, to, models.length > 1 && name];
  };
  return digestOf([
    { ...settings, columns: { ...settings.columns, keepColumns: undefined } },
    files.map((file) => file && [file.digest, extname(file.name).toLowerCase()]),
    models.map(contentOf),
    reverseModel && contentOf(reverseModel),
  ]);
}

/** Names the job that has generated, or is generating, the pools of all jobs with these settings and any utility. */
function poolOwnerOf(store: JobStore, settings: Settings, files: (JobFile | undefined)[]) {
  const identity = identityOf(
    { ...settings, reverseModel: undefined, recipe: { ...settings.recipe, utility: 'chrf' } },
    files,
  );
  return new Slot(store, `pools/${identity}.json`, z.object({ job: jobIdSchema }));
}

/** Refuses what can be seen to be wrong from the files' first lines. */
async function check({ input, memory, settings, limits }: Submission): Promise<void> {
  if (settings.models.length === 0 && memory === undefined) {
    throw new InputError('There is nothing to translate with. Give a model, or a memory of pairs.');
  }
  // With limits, `checkRows` reads the files whole.
  if (limits) return checkRecipe(settings, limits);
  if (!isTexts(input)) await (await openInput(input, settings.columns)).close();
  if (memory !== undefined && !isPairs(memory)) await (await openPairs(memory)).close();
}

/** Stores a translation. If the same one is there already it is that job, selected with the submitted utility. */
export async function submitJob(store: JobStore, submission: Submission): Promise<{ job: Job; created: boolean }> {
  const { settings, limits } = submission;
  await check(submission);
  const files = {
    input: incomingFile(submission.input, limits?.fileBytes),
    memory: submission.memory === undefined ? undefined : incomingFile(submission.memory, limits?.memoryBytes),
    glossary: submission.glossary === undefined ? undefined : incomingFile(submission.glossary, limits?.memoryBytes),
  };
  const [input, memory, glossary] = await Promise.all([
    files.input.describe(),
    files.memory?.describe(),
    files.glossary?.describe(),
  ]);
  if (submission.glossary !== undefined) await readGlossary(submission.glossary);
  const poolOwner = poolOwnerOf(store, settings, [input, memory, glossary]);
  const owner = await poolOwner
    .find()
    .then((found) => found && findJob(store, found.job))
    .catch(unlessDamaged);
  async function fields(known?: Job) {
    if (limits && !known) await checkRows(submission.input, submission.memory, settings, limits);
    // One submitter's choice must not take columns out of another's downloads.
    const keepColumns = settings.columns.keepColumns || (known?.settings.columns.keepColumns ?? false);
    return {
      kind: 'translate',
      input,
      memory: known?.memory ?? memory,
      glossary: known?.glossary ?? glossary,
      settings: { ...settings, columns: { ...settings.columns, keepColumns } },
      utility: settings.recipe.utility,
      round: known?.round ?? 0,
      poolsFrom: known ? known.poolsFrom : owner?.id,
    } as const;
  }
  const identity = identityOf(settings, [input, memory, glossary]);
  const stored = await storeJob<Job>(store, { identity, files, fields }, submission);
  if (!owner) await poolOwner.write({ job: stored.job.id });
  return stored;
}
