import { z } from 'zod';
import type { TableRecord } from '#corpus';
import { InputError, LimitError, parseInput } from '#errors';
import { select, type SelectOptions } from '#mbr';

/** Every pair of distinct texts is scored, so time and memory grow with the square of their number. */
const poolLimits = { texts: 4096, draws: 100_000 };

const poolSchema = z.object({
  source: z.string().nullish(),
  candidates: z.array(z.string(), { error: 'expected a list of texts, as in {"id": "1", "candidates": ["a", "b"]}' }),
});

/** What selection needs of a row that `karum translate` wrote as JSON Lines. */
const segmentSchema = z.object({
  source: z.string(),
  translation: z.string(),
  confidence: z.number(),
  flags: z.array(z.string()).default([]),
  corrected: z.boolean().optional(),
  candidates: z.array(z.object({ text: z.string(), count: z.int().positive(), utility: z.number().nullable() })),
});
const translatedSchema = z.object({ translation: z.string(), segments: z.array(segmentSchema) });

interface Counted {
  text: string;
  count: number;
  unsound?: boolean;
}

function selectPool(pool: Counted[], where: string, options: SelectOptions) {
  const draws = pool.reduce((sum, { count }) => sum + count, 0);
  if (draws > poolLimits.draws || new Set(pool.map(({ text }) => text)).size > poolLimits.texts) {
    throw new LimitError(
      `${where}: over ${poolLimits.texts} distinct candidates, or ${poolLimits.draws} in all. Give fewer.`,
    );
  }
  try {
    const all = pool.flatMap(({ text, count, unsound }) => Array.from({ length: count }, () => ({ text, unsound })));
    const { candidates, confidence } = select(all, options);
    return {
      translation: candidates.at(0)?.text ?? '',
      confidence,
      candidates: candidates.map(({ text, count, utility }) => ({ text, count, utility })),
    };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${where}: ${error.message}`) : error;
  }
}

/** A person's correction stays, as does a translation that is none of the candidates, such as one from a memory. */
function selectSegment(segment: z.output<typeof segmentSchema>, where: string, options: SelectOptions) {
  const { source, translation, confidence, flags, corrected, candidates } = segment;
  if (corrected || candidates.length < 2 || candidates[0].text !== translation) {
    return { source, translation, confidence, corrected, candidates };
  }
  // `translate` lists candidates by utility, and then those that may not win: they start where the utility rises again.
  const rise = candidates.findIndex(
    ({ utility }, i) => i > 0 && (utility ?? 0) > (candidates[i - 1].utility ?? 0) + 1e-3,
  );
  const isWinnerUnsound = flags.includes('cut') || flags.includes('looping');
  const pool = candidates.map((one, i) => ({ ...one, unsound: isWinnerUnsound || (rise > 0 && i >= rise) }));
  return { source, ...selectPool(pool, where, { ...options, source }) };
}

/** Each segment's new choice takes the place of its old one, so the row keeps its line breaks and bullets. */
function withTexts({ translation, segments }: z.output<typeof translatedSchema>, texts: string[]): string {
  if (segments.every((segment, i) => segment.translation === texts[i])) return translation;
  let [joined, end] = ['', 0];
  for (const [i, { translation: old }] of segments.entries()) {
    const start = translation.indexOf(old, end);
    // Joining may have changed a segment's text, as when it gave a sentence its capital.
    if (start < 0) return texts.join(' ');
    joined += translation.slice(end, start) + texts[i];
    end = start + old.length;
  }
  return joined + translation.slice(end);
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
  const pool = candidates.map((text) => ({ text, count: 1 }));
  return selectPool(pool, where, { ...options, source: source ?? undefined });
}
