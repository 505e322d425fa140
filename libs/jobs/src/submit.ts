import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { parseInput } from '#errors';
import { markActive, revise, saveJob } from './active.js';
import { findJob, jobFolder, JobStateError, tombstoneKey } from './find.js';
import { checkCopy, type IncomingFile } from './incoming-file.js';
import { addToIndex } from './job-index.js';
import type { JobStore } from './kind.js';
import { digestOf, jobIdSchema, type JobRecord, prioritySchema } from './record.js';
import { Slot, unlessDamaged } from './slot.js';

/** What a submitter may say about a job of any kind. */
export interface SubmitOptions {
  name?: string;
  priority?: number;
  /** A repeat with the same key changes nothing, not even a job cancelled since. Other content is refused. */
  idempotencyKey?: string;
  /** The submitter runs the job itself, so no service is to take it up. */
  attended?: boolean;
}

type OwnFields<J> = Omit<J, Exclude<keyof JobRecord, 'kind' | 'input'>> & Pick<JobRecord, 'kind' | 'input'>;

/** What a kind makes of a submission. */
export interface NewJob<J> {
  /** A digest of all that shapes the output. */
  identity: string;
  /** The files to copy, by their names in the job's folder. */
  files: Record<string, IncomingFile | undefined>;
  /** The kind's part of the record, given the record that is there already, if any. It may refuse the job. */
  fields(known?: J): Promise<OwnFields<J>>;
}

const keySchema = z.object({ job: jobIdSchema });

/** A deleted job's id is never used again, so its late writers cannot touch the job that follows it. */
async function freeId(store: JobStore, identity: string): Promise<string> {
  let id = identity;
  for (let life = 2; await store.head(tombstoneKey(id)); life++) id = `${identity}-${life}`;
  return id;
}

function checkOwner(key: { job: string } | undefined, identity: string): void {
  if (!key || key.job.startsWith(identity)) return;
  throw new JobStateError(`This idempotency key belongs to another job, ${key.job}. Use a new key.`);
}

/** A copy that is there already is written again only if it is damaged. */
async function copyFile(store: JobStore, key: string, file: IncomingFile, isThere: boolean): Promise<void> {
  const isWhole = isThere && (await checkCopy(store, key, await file.describe()).then(() => true, unlessDamaged));
  if (!isWhole) await store.put(key, file.bytes());
}

/** Stores a job with its own copies of its files. If it is there already it is that job, under its first name, resumed if it had stopped. */
export async function storeJob<J extends JobRecord>(store: JobStore, newJob: NewJob<J>, options: SubmitOptions) {
  const { idempotencyKey, attended } = options;
  parseInput(prioritySchema.optional(), options.priority, 'priority');
  const id = await freeId(store, newJob.identity);
  const known = (await findJob(store, id).catch(unlessDamaged)) as J | undefined;

  const key = idempotencyKey
    ? new Slot(store, `keys/${digestOf(idempotencyKey)}.json`, keySchema, 'Use a new key.')
    : undefined;
  const earlier = await key?.find();
  checkOwner(earlier, newJob.identity);
  if (earlier?.job === id && known) return { job: known, created: false };

  const fields = await newJob.fields(known);
  // Of two submissions with one key, which may be at two replicas, the store lets one through.
  checkOwner(earlier ? undefined : await key?.claim({ job: id }), newJob.identity);
  if (earlier && earlier.job !== id) await key?.write({ job: id });
  for (const [name, file] of Object.entries(newJob.files)) {
    if (file) await copyFile(store, `${jobFolder(id)}/${name}`, file, known !== undefined);
  }
  const now = new Date().toISOString();
  let job = {
    ...(known ?? { id, created: now, updated: now, revision: 0 }),
    ...fields,
    input: known?.input ?? fields.input,
    name: known?.name ?? options.name ?? basename(fields.input.name),
    priority: options.priority ?? known?.priority ?? 0,
    halted: undefined,
  } as unknown as J;
  if (!known) {
    await saveJob(store, job, attended);
    await addToIndex(store, job);
  } else if (!isDeepStrictEqual(JSON.parse(JSON.stringify(job)), known)) {
    job = await saveJob(store, revise(job, {}), attended);
  } else if (!attended) {
    await markActive(store, job);
  }
  return { job, created: !known };
}
