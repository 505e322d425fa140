import { Readable } from 'node:stream';
import { checkOutput, encodeRecords, type Format, type OutputOptions, writeBytes } from '#corpus';
import { InputError } from '#errors';

export const origins = ['human', 'model', 'synthetic', 'variant'] as const;
export type Origin = (typeof origins)[number];

/** Where a model's pair came from. What is not known, or does not apply, is empty. */
export interface Provenance {
  job: string;
  models: string;
  recipe: string;
}

/**
 * A pair for training. No field is ever null or missing: `datasets` takes a column's type from the start of the first
 * file, and refuses what differs later.
 */
export interface LabelledPair extends Provenance {
  tablet: string;
  source: string;
  translation: string;
  origin: Origin;
  /** The model's, or 1 for a pair of any other origin. */
  confidence: number;
}

export type PairBatches = AsyncIterable<LabelledPair[]> | Iterable<LabelledPair[]>;

export function pairOf(origin: Origin, tablet: string, source: string, translation: string): LabelledPair {
  return { tablet, source, translation, origin, confidence: 1, job: '', models: '', recipe: '' };
}

const layout = { columns: Object.keys(pairOf('human', '', '', '')), textColumn: 'translation' };

/** A confidence of 1 is written `1.0`, or `datasets` would take the column for integers and refuse the first 0.5. */
async function* jsonLines(batches: PairBatches) {
  const lineOf = (pair: LabelledPair) => `${JSON.stringify(pair).replace(/"confidence":\d+(?=,)/, '$&.0')}\n`;
  for await (const batch of batches) if (batch.length > 0) yield batch.map(lineOf).join('');
}

/** The bytes of a file of pairs. */
export function encodePairs(batches: PairBatches, format: Format): Readable {
  if (format === 'jsonl') return Readable.from(jsonLines(batches), { objectMode: false });
  return encodeRecords(batches, format, layout);
}

/** The format of a file of pairs, which is JSON Lines on standard output. Refuses an output that cannot hold them. */
export async function checkPairOutput(output: OutputOptions): Promise<Format> {
  const isPiped = (output.path ?? '-') === '-';
  const format = await checkOutput({ ...output, format: output.format ?? (isPiped ? 'jsonl' : undefined) });
  if (format !== 'txt' && format !== 'submission') return format;
  throw new InputError(`A ${format} file cannot hold pairs. Write .jsonl, .parquet, .csv, .tsv or .xlsx.`);
}

export async function writePairs(batches: PairBatches, output: OutputOptions): Promise<void> {
  const format = await checkPairOutput(output);
  await writeBytes(encodePairs(batches, format), { ...output, format });
}

export function* inBatches<T>(items: Iterable<T>): Generator<T[]> {
  const batch: T[] = [];
  for (const item of items) if (batch.push(item) === 1024) yield batch.splice(0);
  yield batch;
}
