import { createHash } from 'node:crypto';
import { DamagedError, InputError, LimitError } from '#errors';
import type { Store } from '#store';
import type { JobFile } from './record.js';

export const overSize = (name: string, maxBytes: number) =>
  new LimitError(`${name} is over the limit of ${maxBytes} bytes. Divide it.`);

/** A user's file on its way into a job. */
export class IncomingFile {
  private seen?: JobFile;

  constructor(
    readonly name: string,
    private readonly read: () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
    private readonly maxBytes = Infinity,
  ) {}

  async describe(): Promise<JobFile> {
    if (!this.seen) for await (const _ of this.bytes());
    return this.seen!;
  }

  /** Ends in an error if the bytes are not those of the reading before. */
  async *bytes(): AsyncIterable<Uint8Array> {
    const { name, maxBytes } = this;
    const hash = createHash('sha256');
    let bytes = 0;
    for await (const chunk of this.read()) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw overSize(name, maxBytes);
      hash.update(chunk);
      yield chunk;
    }
    const digest = hash.digest('hex');
    this.seen ??= { name, digest, bytes };
    if (digest !== this.seen.digest) throw new InputError(`${name} changed while it was read. Try again.`);
  }
}

/** Reads a stored copy through, and throws unless it has the bytes that were sent. */
export async function checkCopy(store: Store, key: string, { name, digest }: Pick<JobFile, 'name' | 'digest'>) {
  const stream = await store.stream(key);
  const copy = stream && (await new IncomingFile(name, () => stream).describe());
  if (copy?.digest === digest) return;
  const reason = copy ? 'its digest is wrong' : 'it is missing';
  throw new DamagedError(
    `${key} in ${store.location}, the copy of ${name}, is damaged: ${reason}. Submit the file again.`,
  );
}
