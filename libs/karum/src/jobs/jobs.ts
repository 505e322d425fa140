import type { Input, OutputOptions, Written } from '#corpus';
import type { Utility } from '#mbr';
import type { JobList, JobOptions, ListQuery, Report, ResultRow, AnyStatus } from '#schemas';
import type { OutputShape, RowRange } from '#review';
import type { JobInput, Progress } from '#translation';
import type { EngineChoice } from '../engine.js';

export interface JobsOptions extends EngineChoice {
  /** The address of a Karum server. Without one, the jobs are those of the store. */
  server?: string;
  /** For the server. Default: `KARUM_API_TOKEN`. */
  token?: string;
  /** A folder or `s3://` address for the jobs' objects. Default: `KARUM_STORE`. */
  store?: string;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Hears why a job on a server is waiting, and of cells that were changed to keep a spreadsheet from running them. */
  onNotice?: (notice: string) => void;
}

export interface Order {
  /** No pipe: it may be read more than once. */
  input: JobInput;
  /** A file of pairs, or the job whose corrections they are. */
  memory?: Input | { job: string };
  glossary?: Input;
  models: string[];
  reverseModel?: string;
  adapter?: string;
  options: JobOptions;
}

export const isJob = (memory: Order['memory']): memory is { job: string } =>
  typeof memory === 'object' && 'job' in memory;

export interface Started {
  job: string;
  resumed: boolean;
  /** The job's name, which is that of its first submission. */
  name: string;
  /** The device, or the server. */
  device?: string;
}

/** The same operations on a server's jobs and on a store's. */
export interface Jobs {
  /** Submits a job that `finish` will see through. */
  start(order: Order): Promise<Started>;
  list(query: ListQuery): Promise<JobList>;
  status(id: string): Promise<AnyStatus>;
  rows(id: string, range?: RowRange): AsyncIterable<ResultRow[]>;
  /** Writes the output file, whole or not at all. */
  write(id: string, target: OutputOptions, shape: OutputShape): Promise<Written>;
  /** Runs a store's job in this process, or waits for a server's. */
  finish(id: string): Promise<Report>;
  cancel(id: string): Promise<unknown>;
  /** Reopens a job that `finish` will see through. */
  retry(id: string): Promise<unknown>;
  /** Reopens a finished job with another utility, for `finish` to see through. */
  select(id: string, utility: Utility): Promise<unknown>;
  delete(id: string): Promise<void>;
}
