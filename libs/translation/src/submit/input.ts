import { type Input, openPairs, openRows, type Pair, readBytes, type Row, type Rows, pathAndName } from '#corpus';
import { IncomingFile } from '#jobs';
import type { Settings } from '#schemas';
import type { PairsInput } from '../knowledge/read.js';

/** A file that can be read more than once, so not a pipe; or the texts themselves. */
export type JobInput = Input | readonly string[];

export const isTexts = (input: JobInput): input is readonly string[] => Array.isArray(input);

export function openInput(
  input: Input,
  { referenceColumn, ...options }: Settings['columns'] & { allowEmpty?: boolean },
): Promise<Rows<Row | Pair>> {
  if (referenceColumn === undefined) return openRows(input, options);
  return openPairs(input, { ...options, translationColumn: referenceColumn });
}

/** The job keeps a file unzipped, so that zipping it changes no identity. */
export function incomingFile(input: JobInput | PairsInput, maxBytes?: number): IncomingFile {
  if (!Array.isArray(input)) {
    const file = input as Input;
    return new IncomingFile(pathAndName(file).name.replace(/\.gz$/i, ''), () => readBytes(file), maxBytes);
  }
  const lineOf = (item: unknown) => `${JSON.stringify(typeof item === 'string' ? { text: item } : item)}\n`;
  return new IncomingFile('texts.jsonl', () => [Buffer.from(input.map(lineOf).join(''))], maxBytes);
}
