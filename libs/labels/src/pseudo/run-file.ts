import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { z } from 'zod';
import { openTable, type TableRecord } from '#corpus';
import { InputError, parseInput } from '#errors';
import { flagNames } from '#schemas';
import type { Run, RunRow } from './run.js';

const flags = z.array(z.enum(flagNames)).default([]);
const texts = { source: z.string(), translation: z.string() };
const confidence = z.number().min(0).max(1);

const outputSchema = z.object({
  id: z.string(),
  segments: z.array(z.object({ ...texts, confidence, flags, corrected: z.boolean().optional() })),
});

const provenanceSchema = z.object({ job: z.string(), models: z.string(), recipe: z.string() });
const pairSchema = z.object({
  tablet: z.string(),
  ...texts,
  confidence: z.coerce.number().pipe(confidence),
  // A variant's link to a held-out text cannot be traced once it is in a file.
  origin: z.enum(['model', 'human'], 'must be "model" or "human"; synthetic pairs and variants come from --names'),
  ...provenanceSchema.shape,
});

/** Puts a tablet's pairs together again, so that a copy of a held-out tablet is seen whole. */
async function* rowsOfPairs(batches: AsyncIterable<z.output<typeof pairSchema>[]>): AsyncGenerator<RunRow[]> {
  const rows: RunRow[] = [];
  for await (const batch of batches) {
    for (const { tablet, source, translation, confidence, origin, ...provenance } of batch) {
      const segment = { source, translation, confidence, flags: [], corrected: origin === 'human' };
      const last = rows.at(-1);
      if (last?.id === tablet && last.provenance?.job === provenance.job) last.segments.push(segment);
      else rows.push({ id: tablet, columns: { tablet }, segments: [segment], provenance });
    }
    yield rows.splice(0, rows.length - 1);
  }
  yield rows;
}

async function* rowsOfFile(path: string): AsyncGenerator<RunRow[]> {
  const { name, columns, batches, close } = await openTable(path);
  let count = 0;
  async function* parsed<T>(parse: (record: TableRecord, what: string) => T) {
    for await (const batch of batches) yield batch.map((record) => parse(record, `${name}, record ${++count}`));
  }
  if (columns.includes('segments')) {
    yield* parsed((record, what) => ({ ...parseInput(outputSchema, record, what), columns: record }));
  } else if (columns.includes('origin')) {
    yield* rowsOfPairs(parsed((record, what) => parseInput(pairSchema, record, what)));
  } else {
    await close();
    throw new InputError(`${name} has no segments. Give a job's id, or the .jsonl output of karum translate.`);
  }
}

/** The JSON Lines output of a job, which does not say how it was made, or pairs that were labelled before. */
export async function runOfFile(path: string): Promise<Run> {
  const found = await stat(path).catch(() => undefined);
  if (path === '-' || found?.isFIFO() || found?.isCharacterDevice()) {
    throw new InputError('Labelling reads its input twice, so it cannot read a pipe. Save it to a file.');
  }
  return { provenance: { job: basename(path), models: '', recipe: '' }, rows: () => rowsOfFile(path) };
}
