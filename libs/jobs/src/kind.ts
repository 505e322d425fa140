import { z } from 'zod';
import type { Store } from '#store';
import type { JobRecord } from './record.js';
import type { Task, Watch } from './tasks/task.js';

/**
 * All that sets one kind of job apart. `Details` are its own fields of a status, and `Tools` what the process lends
 * to its tasks, such as a loaded model.
 */
export interface JobKind<Details = object, J extends JobRecord = JobRecord, T extends Task = Task, Tools = object> {
  /** Extends `jobRecordSchema`, with a literal as its `kind`. */
  schema: z.ZodObject;
  isDone(store: Store, job: J): Promise<boolean>;
  /** The earliest tasks whose inputs are stored and whose outputs are not, at most `limit` for each queue. */
  ready(store: Store, job: J, limit: number): Promise<T[]>;
  /** The tasks that a finished one has made ready, where that is cheaper to find than by `ready`. */
  next?(store: Store, job: J, finished: T): Promise<T[]>;
  /** Writes the task's output unless it is there; two runs at once must be harmless. False if its inputs are gone. */
  run(store: Store, job: J, task: T, context: Watch & Tools): Promise<boolean>;
  /** `isLikelyDone` says only which objects are worth reading first. */
  describe(
    store: Store,
    job: J,
    isLikelyDone?: boolean,
  ): Promise<{ phase: 'planning' | 'running' | 'done'; details: Details }>;
  /** Removes the damaged objects that can be made again, and whatever marks the work on them as done. */
  repair?(store: Store, job: J): Promise<void>;
  /** What a retry changes in the record, besides resuming it. */
  retry?(store: Store, job: J): Promise<Partial<J> | undefined>;
  /** The digests of its models and adapters, and whether a person's work is stored with it. */
  holdings(store: Store, job: J): Promise<{ digests: string[]; isCorrected: boolean }>;
}

/** A store that knows the kinds of job in it. */
export interface JobStore<Details = object> extends Store {
  kinds: Record<string, JobKind<Details>>;
  recordSchema: z.ZodType<JobRecord>;
}

export function withKinds<Details>(store: Store, kinds: Record<string, JobKind<Details>>): JobStore<Details> {
  const [first, ...others] = Object.values(kinds).map(({ schema }) => schema);
  // The first release wrote no kind.
  const withKind = (record: object) => ({ kind: 'translate', ...record });
  const recordSchema = z.preprocess(withKind, z.discriminatedUnion('kind', [first, ...others]));
  return Object.assign(store, { kinds, recordSchema: recordSchema as unknown as z.ZodType<JobRecord> });
}
