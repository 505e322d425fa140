import { LRUCache } from 'lru-cache';
import type { ZodType } from 'zod';
import { checkCopy, digestOf, getJob, jobFolder, JobStateError, type JobStore, Slot } from '#jobs';
import { type Job, reportSchema } from '#schemas';
import type { Store } from '#store';
import { RowsSlot } from './rows-slot.js';
import * as schemas from './schemas.js';

export interface ShardName {
  window: number;
  shard: number;
}

// Padded, so that a listing gives windows in order and can start at one.
export const windowName = (window: number): string => String(window).padStart(6, '0');
export const shardName = ({ window, shard }: ShardName): string => `${windowName(window)}-${shard}`;

/** A translation's record as it stood when it was read, and the place of each of its objects. */
export class StoredJob {
  /** Undefined until the job is planned. */
  plan?: schemas.Plan;
  attempts: Record<string, number> = {};
  readonly folder: string;
  private readonly selection: string;

  constructor(
    readonly store: Store,
    readonly job: Job,
  ) {
    this.folder = jobFolder(job.id);
    this.selection = `${this.folder}/selections/${digestOf(job.upgraded ? [job.utility, job.upgraded] : job.utility)}`;
  }

  get windows(): schemas.Plan['windows'] {
    return this.plan?.windows ?? [];
  }

  shardsOf(window: number): ShardName[] {
    return this.windows[window].shards.map((_, shard) => ({ window, shard }));
  }

  attemptOf(shard: ShardName): number {
    return this.attempts[shardName(shard)] ?? 0;
  }

  /** The job's own copy of a user's file, as `#corpus` opens it, once it is known to be whole. */
  async checkedFile(kind: 'input' | 'memory' | 'glossary') {
    await checkCopy(this.store, `${this.folder}/${kind}`, this.job[kind]!);
    return { path: `${this.store.location}/${this.folder}/${kind}`, name: this.job[kind]!.name };
  }

  /** The other columns of the rows from `start` on. */
  columns(start: number) {
    return this.slot(`${this.folder}/columns/${start}.json`, schemas.columnsSchema);
  }

  planSlot() {
    return this.slot(`${this.folder}/plan.json`, schemas.planSchema);
  }

  retries(round: number) {
    const cure = 'Delete the job and submit it again.';
    return this.slot(`${this.folder}/retries/${round}.json`, schemas.retriesSchema, cure);
  }

  plannedWindow(window: number) {
    return this.slot(`${this.folder}/windows/${windowName(window)}.json`, schemas.plannedWindowSchema);
  }

  shard(shard: ShardName) {
    return this.slot(`${this.folder}/shards/${shardName(shard)}.json`, schemas.shardSchema);
  }

  poolFolder(model: number): string {
    const { pools } = this.job.upgraded ?? {};
    return `${this.folder}/pools/${model}${pools ? `.${digestOf(pools)}` : ''}`;
  }

  pool(shard: ShardName, model: number, attempt = this.attemptOf(shard)) {
    return this.slot(`${this.poolFolder(model)}/${shardName(shard)}.${attempt}.json`, schemas.poolSchema);
  }

  ratingFolder(window: number): string {
    const { upgraded } = this.job;
    return `${this.folder}/ratings${upgraded ? `.${digestOf(upgraded)}` : ''}/${windowName(window)}`;
  }

  ratings(shard: ShardName, judge: number) {
    const name = `${shard.shard}.${judge}.${this.attemptOf(shard)}.json`;
    return this.slot(`${this.ratingFolder(shard.window)}/${name}`, schemas.ratingsSchema);
  }

  resultFolder(window: number): string {
    return `${this.selection}/results/${windowName(window)}`;
  }

  result(shard: ShardName) {
    const name = `${shard.shard}.${this.attemptOf(shard)}.json`;
    return this.slot(`${this.resultFolder(shard.window)}/${name}`, schemas.resultSchema);
  }

  get rowFolder(): string {
    return `${this.selection}/rows`;
  }

  assembledWindow(window: number) {
    return new RowsSlot(this.store, `${this.rowFolder}/${this.assembledName(window)}`, schemas.assembledWindowSchema);
  }

  catalogue(window: number) {
    return this.slot(`${this.selection}/catalogues/${this.assembledName(window)}`, schemas.catalogueSchema);
  }

  get correctionFolder(): string {
    return `${this.folder}/corrections`;
  }

  correction(name: string, cure?: string) {
    return this.slot(`${this.correctionFolder}/${name}`, schemas.correctionSchema, cure);
  }

  report() {
    return this.slot(`${this.selection}/report.${this.job.round}.json`, reportSchema);
  }

  /** The keys in a folder, past the name `after`. */
  async keysIn(folder: string, after?: string): Promise<Set<string>> {
    return new Set((await this.store.names(folder, after)).map((name) => `${folder}/${name}`));
  }

  private assembledName(window: number): string {
    const attempts = this.job.round && this.shardsOf(window).reduce((sum, shard) => sum + this.attemptOf(shard), 0);
    return `${windowName(window)}.${attempts}.json`;
  }

  private slot<T extends object>(key: string, schema: ZodType<T>, cure?: string): Slot<T> {
    return new Slot(this.store, key, schema, cure);
  }
}

// Plans and retry lists change only with the record, but grow with the job, so reading them for each task would be quadratic.
const unchanging = new LRUCache<string, object>({ max: 256 });

async function findOnce<T extends object>({ store, job }: StoredJob, slot: Slot<T>): Promise<T | undefined> {
  const key = `${store.location} ${job.created} ${job.revision} ${slot.key}`;
  const value = (unchanging.get(key) as T | undefined) ?? (await slot.find());
  if (value) unchanging.set(key, value);
  return value;
}

/** Reads what the names of a job's objects depend on. */
export async function storedJob(store: Store, job: Job): Promise<StoredJob> {
  const stored = new StoredJob(store, job);
  stored.plan = await findOnce(stored, stored.planSlot());
  if (job.round > 0) {
    const slot = stored.retries(job.round);
    ({ attempts: stored.attempts } = (await findOnce(stored, slot)) ?? (await slot.read()));
  }
  return stored;
}

export async function openJob(store: JobStore, id: string): Promise<StoredJob> {
  const job = await getJob(store, id);
  if (job.kind !== 'translate') throw new JobStateError(`Job ${id} is not a translation, so it has no rows.`);
  return storedJob(store, job as Job);
}
