import { z } from 'zod';
import type { TableRecord } from '#corpus';
import { InputError, LimitError, parseInput } from '#errors';
import { type Draw, select, type SelectOptions } from '#mbr';
import { candidateSchema, type TranslatedSegment, translatedSchema, openCandidates, withTexts } from './translated.js';

/** Every pair of distinct texts is scored, so time and memory grow with the square of their number. */
const poolLimits = { texts: 4096, draws: 100_000 };

const poolSchema = z.object({
  source: z.string().nullish(),
  candidates: z.array(
    z.preprocess(
      (one) => (typeof one === 'string' ? { text: one } : one),
      z.object(
        candidateSchema.pick({ text: true, logProb: true, tokens: true, scores: true }).shape,
        'expected a text',
      ),
    ),
    { error: 'expected a list of texts, as in {"id": "1", "candidates": ["a", "b"]}' },
  ),
});

function selectPool(pool: (Draw & { count: number })[], where: string, options: SelectOptions) {
  const draws = pool.reduce((sum, { count }) => sum + count, 0);
  if (draws > poolLimits.draws || new Set(pool.map(({ text }) => text)).size > poolLimits.texts) {
    throw new LimitError(
      `${where}: over ${poolLimits.texts} distinct candidates, or ${poolLimits.draws} in all. Give fewer.`,
    );
  }
  try {
    const all = pool.flatMap((draw) => Array<Draw>(draw.count).fill(draw));
    const { candidates, confidence } = select(all, options);
    return {
      translation: candidates.at(0)?.text ?? '',
      confidence,
      candidates: candidates.map(({ unsound, ...candidate }) => ({ ...candidate, unsound: unsound || undefined })),
    };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${where}: ${error.message}`) : error;
  }
}

function selectSegment(segment: TranslatedSegment, where: string, options: SelectOptions) {
  const { source, translation, confidence, corrected, candidates } = segment;
  const pool = openCandidates(segment);
  if (!pool) return { source, translation, confidence, corrected, candidates };
  return { source, ...selectPool(pool, where, { ...options, source }) };
}

function meanConfidence(segments: { source: string; confidence: number }[]): number {
  const length = segments.reduce((sum, { source }) => sum + source.length, 0);
  return length && segments.reduce((sum, { source, confidence }) => sum + source.length * confidence, 0) / length;
}

/** Selects from a pool of texts, or from each segment's pool in a row that `karum translate` wrote. */
export function selectRecord(record: TableRecord, where: string, options: SelectOptions) {
  if ('segments' in record && !('candidates' in record)) {
    const row = parseInput(translatedSchema, record, where);
    const segments = row.segments.map((segment) => selectSegment(segment, where, options));
    const texts = segments.map(({ translation }) => translation);
    return { translation: withTexts(row, texts), confidence: meanConfidence(segments), segments };
  }
  const { source, candidates } = parseInput(poolSchema, record, where);
  const pool = candidates.map((draw) => ({ ...draw, count: 1 }));
  return selectPool(pool, where, { ...options, source: source ?? undefined });
}
