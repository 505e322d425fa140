// What choosing again needs of a row that `karum translate` wrote as JSON Lines.
import { z } from 'zod';

export const candidateSchema = z.object({
  text: z.string(),
  count: z.int().positive(),
  utility: z.number().nullable(),
  logProb: z.number().optional(),
  tokens: z.int().positive().optional(),
  scores: z.record(z.string(), z.number()).optional(),
  unsound: z.boolean().optional(),
});

const segmentSchema = z.object({
  source: z.string(),
  translation: z.string(),
  confidence: z.number(),
  flags: z.array(z.string()).default([]),
  corrected: z.boolean().optional(),
  candidates: z.array(candidateSchema),
});
export const translatedSchema = z.object({ translation: z.string(), segments: z.array(segmentSchema) });

export type TranslatedSegment = z.output<typeof segmentSchema>;

/** The candidates to choose from again. There are none where a person's correction or a memory's text stands. */
export function openCandidates({ translation, flags, corrected, candidates }: TranslatedSegment) {
  if (corrected || flags.includes('retrieved') || candidates.length < 2 || candidates[0].text !== translation)
    return undefined;
  // A stored result may lack the mark `unsound`. Such candidates come last, from where the utility rises again.
  const rise = candidates.findIndex(
    ({ utility }, i) => i > 0 && (utility ?? 0) > (candidates[i - 1].utility ?? 0) + 1e-3,
  );
  const isWinnerUnsound = flags.includes('cut') || flags.includes('looping');
  return candidates.map((one, i) => ({ ...one, unsound: one.unsound ?? (isWinnerUnsound || (rise > 0 && i >= rise)) }));
}

/** Each segment's new choice takes the place of its old one, so the row keeps its line breaks and bullets. */
export function withTexts({ translation, segments }: z.output<typeof translatedSchema>, texts: string[]): string {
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
