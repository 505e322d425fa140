import type { Readable } from 'node:stream';

export type Body = string | Uint8Array | AsyncIterable<string | Uint8Array>;

export interface ObjectInfo {
  key: string;
  size: number;
  /** Changes whenever the object is written with other content. */
  etag: string;
  /** Milliseconds since 1970. */
  modified: number;
}

/** Objects under keys such as `jobs/a/job.json`. A `folder` is a key's leading parts with no final slash, or ''. */
export interface Store {
  /** The folder's path or the `s3://` address. */
  readonly location: string;
  get(key: string): Promise<Buffer | undefined>;
  /** Like `get`, for objects of any size. */
  stream(key: string): Promise<Readable | undefined>;
  head(key: string): Promise<ObjectInfo | undefined>;
  /** The object appears whole or not at all, and replaces any other of that key. */
  put(key: string, body: Body): Promise<void>;
  /** Like `put`, but of all who write one key only the first does so. It returns whether this call was that one. */
  claim(key: string, body: string): Promise<boolean>;
  /** Rejects if the store is away. It asks S3 nothing while the last request went well, so that probes cost nothing. */
  ping(): Promise<void>;
  /** Every object in a folder, at any depth. */
  list(folder: string): AsyncIterable<ObjectInfo>;
  /** The sorted names of the objects and folders directly in a folder, past `after`. Much cheaper than `list`. */
  names(folder: string, after?: string): Promise<string[]>;
  delete(key: string): Promise<void>;
  deleteFolder(folder: string): Promise<void>;
}
