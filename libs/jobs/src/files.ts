import { createHash } from 'node:crypto';
import { type Input, openPairs, openRows, type Pair, readBytes, type Row, type Rows, sourceOf } from '#corpus';
import { InputError, LimitError } from '#errors';
import type { JobFile, Settings } from '#schemas';

/** A file that can be read more than once, so not a pipe; or the texts themselves. */
export type JobInput = Input | readonly string[];

export const isTexts = (input: JobInput): input is readonly string[] => Array.isArray(input);

export function openInput(
  input: Input,
  { referenceColumn, ...options }: Settings['columns'],
): Promise<Rows<Row | Pair>> {
  if (referenceColumn === undefined) return openRows(input, options);
  return openPairs(input, { ...options, translationColumn: referenceColumn });
}

export const overSize = (name: string, maxBytes: number) =>
  new LimitError(`${name} is over the limit of ${maxBytes} bytes. Divide it.`);

/** A user's file on its way into a job. The job keeps it unzipped, so that zipping it changes no identity. */
export class IncomingFile {
  readonly name: string;
  private seen?: JobFile;

  constructor(
    private readonly input: JobInput,
    private readonly maxBytes = Infinity,
  ) {
    this.name = isTexts(input) ? 'texts.jsonl' : sourceOf(input).name.replace(/\.gz$/i, '');
  }

  async describe(): Promise<JobFile> {
    for await (const _ of this.bytes());
    return this.seen!;
  }

  /** Ends in an error if the bytes are not those of the reading before. */
  async *bytes(): AsyncIterable<Uint8Array> {
    const { input, name, maxBytes } = this;
    const hash = createHash('sha256');
    let bytes = 0;
    const chunks = isTexts(input)
      ? [Buffer.from(input.map((text) => `${JSON.stringify({ text })}\n`).join(''))]
      : readBytes(input);
    for await (const chunk of chunks) {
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
