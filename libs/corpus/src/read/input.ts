import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf, InputError } from '#errors';
import { isS3, openObject } from '#store';
import { isGzipped } from '../formats.js';

/** A path, `-` for standard input or an `s3://` address; or one of those with the name that gives its format. */
export type Input = string | { path: string; name: string };

/** An input's path, and the name that gives its format and stands in messages. */
export function pathAndName(input: Input): { path: string; name: string } {
  if (typeof input !== 'string') return input;
  return { path: input, name: input === '-' ? 'standard input' : input };
}

const missing = 'does not exist. Check the path.';
const damagedGzip = 'is not a whole gzip file. Copy or compress it again.';
const faults: Record<string, string> = {
  ENOENT: missing,
  ENOTDIR: missing,
  EISDIR: 'is a folder. Name a file in it.',
  EACCES: 'may not be read by this user. Check its permissions.',
  Z_DATA_ERROR: damagedGzip,
  Z_BUF_ERROR: damagedGzip,
};

/** An input that is being read. It owns what was opened, so that one call releases it however far reading came. */
export class OpenInput {
  readonly path: string;
  readonly name: string;
  /** The content, unzipped. Nothing is opened until this is read. */
  readonly bytes = this.read();
  private readonly releases: (() => unknown)[] = [];

  constructor(input: Input) {
    ({ path: this.path, name: this.name } = pathAndName(input));
  }

  onClose(release: () => unknown): void {
    this.releases.push(release);
  }

  async close(): Promise<void> {
    for (const release of this.releases.splice(0)) await release();
  }

  private async open(): Promise<Readable> {
    if (!isS3(this.path)) return this.path === '-' ? process.stdin : createReadStream(this.path);
    const { store, key } = await openObject(this.path);
    const stream = key === '' ? undefined : await store.stream(key);
    if (!stream) throw new InputError(`${this.name} ${missing}`);
    return stream;
  }

  private async *read(): AsyncGenerator<Buffer> {
    try {
      const stream = await this.open();
      this.onClose(() => stream.destroy());
      // The pipeline destroys its last stream with any error, which is how the loop comes to throw it.
      yield* isGzipped(this.name) ? pipeline(stream, createGunzip({ chunkSize: 1 << 16 }), () => {}) : stream;
    } catch (error) {
      const fault = faults[codeOf(error) ?? ''];
      throw fault ? new InputError(`${this.name} ${fault}`) : error;
    }
  }
}

/** The content of an input, unzipped. */
export function readBytes(input: Input): AsyncIterable<Buffer> {
  return new OpenInput(input).bytes;
}
