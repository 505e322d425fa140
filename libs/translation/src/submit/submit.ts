import { basename, extname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type Input, openPairs } from '#corpus';
import { InputError, parseInput } from '#errors';
import { type Job, type JobFile, jobIdSchema, prioritySchema, type Settings } from '#schemas';
import type { Store } from '#store';
import { digestOf, findJob, IncomingFile, isTexts, jobFolder, JobStateError, Slot, tombstoneKey } from '#jobs';
import { type JobInput, markActive, openInput, revise, saveJob } from '#jobs';
import { checkRecipe, checkRows, type Limits } from './limits.js';

export interface Submission {
  input: JobInput;
  /** A file of pairs to retrieve from. */
  memory?: Input;
  settings: Settings;
  name?: string;
  priority?: number;
  /** A repeat with the same key changes nothing, not even a job cancelled since. Other content is refused. */
  idempotencyKey?: string;
  /** A file is measured unzipped. */
  limits?: Limits;
  /** The submitter runs the job itself, so no service is to take it up. */
  attended?: boolean;
}

const keySchema = z.object({ job: jobIdSchema });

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

/** A deleted job's id is never used again, so its late writers cannot touch the job that follows it. */
async function freeId(store: Store, identity: string): Promise<string> {
  let id = identity;
  for (let life = 2; await store.head(tombstoneKey(id)); life++) id = `${identity}-${life}`;
  return id;
}

/** Refuses what can be seen to be wrong from the files' first lines. */
async function check({ input, memory, settings, priority, limits }: Submission): Promise<void> {
  if (settings.models.length === 0 && memory === undefined) {
    throw new InputError('There is nothing to translate with. Give a model, or a memory of pairs.');
  }
  parseInput(prioritySchema.optional(), priority, 'priority');
  // With limits, `checkRows` reads the files whole.
  if (limits) return checkRecipe(settings, limits);
  if (!isTexts(input)) await (await openInput(input, settings.columns)).close();
  if (memory !== undefined) await (await openPairs(memory)).close();
}

/**
 * Stores a job with its own copies of the input and the memory. If the same job is there already it is that job:
 * resumed if it was cancelled or had failed, and selected with the submitted utility.
 */
export async function submitJob(store: Store, submission: Submission): Promise<{ job: Job; created: boolean }> {
  const { settings, limits, idempotencyKey, attended } = submission;
  await check(submission);
  const inputFile = new IncomingFile(submission.input, limits?.fileBytes);
  const memoryFile =
    submission.memory === undefined ? undefined : new IncomingFile(submission.memory, limits?.memoryBytes);
  const [input, memory] = await Promise.all([inputFile.describe(), memoryFile?.describe()]);
  const identity = identityOf(settings, [input, memory]);
  const id = await freeId(store, identity);
  const known = (await findJob(store, id))?.job;

  const key = idempotencyKey ? new Slot(store, `keys/${digestOf(idempotencyKey)}.json`, keySchema) : undefined;
  const earlier = await key?.find();
  if (earlier && !earlier.job.startsWith(identity)) {
    throw new JobStateError(`This idempotency key belongs to another job, ${earlier.job}. Use a new key.`);
  }
  if (earlier?.job === id && known) return { job: known, created: false };

  if (limits && !known) await checkRows(submission.input, submission.memory, settings, limits);

  const submitted = {
    name: submission.name ?? known?.name ?? basename(input.name),
    priority: submission.priority ?? known?.priority ?? 0,
    input,
    memory,
    settings,
    utility: settings.recipe.utility,
    halted: undefined,
  };
  let job: Job;
  if (!known) {
    await store.put(`${jobFolder(id)}/input`, inputFile.bytes());
    if (memoryFile) await store.put(`${jobFolder(id)}/memory`, memoryFile.bytes());
    const now = new Date().toISOString();
    job = await saveJob(store, { id, ...submitted, created: now, updated: now, revision: 0, round: 0 }, attended);
  } else if (isDeepStrictEqual(JSON.parse(JSON.stringify({ ...known, ...submitted })), known)) {
    job = known;
    if (!attended) await markActive(store, job);
  } else {
    job = await saveJob(store, revise(known, submitted), attended);
  }
  await key?.write({ job: id });
  return { job, created: !known };
}
