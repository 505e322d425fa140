import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf, InputError } from '#errors';
import { isGzipped } from '../formats.js';

/** A path, `-` for standard input or an `s3://` address; or one of those with the name that gives its format. */
export type Input = string | { path: string; name: string };

export interface Source {
  path: string;
  /** Gives the format, and stands in messages. */
  name: string;
}

export function sourceOf(input: Input): Source {
  if (typeof input !== 'string') return input;
  return { path: input, name: input === '-' ? 'standard input' : input };
}

const damagedGzip = 'is not a whole gzip file. Copy or compress it again.';
const faults: Record<string, string> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  EISDIR: 'is a folder. Name a file in it.',
  EACCES: 'may not be read by this user. Check its permissions.',
  Z_DATA_ERROR: damagedGzip,
  Z_BUF_ERROR: damagedGzip,
};

function openStream(path: string): Readable {
  return path === '-' ? process.stdin : createReadStream(path);
}

/** The bytes of a source, unzipped. */
export async function* readBytes({ path, name }: Source): AsyncGenerator<Buffer> {
  try {
    const stream = openStream(path);
    // The pipeline destroys its last stream with any error, which is how the loop comes to throw it.
    yield* isGzipped(name) ? pipeline(stream, createGunzip({ chunkSize: 1 << 16 }), () => {}) : stream;
  } catch (error) {
    const fault = faults[codeOf(error) ?? ''];
    throw fault ? new InputError(`${name} ${fault}`) : error;
  }
}
