import { flagNames, type Settings, type Verdict } from '#schemas';
import { presets } from '#text';

export const roundConfidence = (confidence: number): number => Math.round(confidence * 1e4) / 1e4;

/** A row's verdict from those of its segments. */
export function joinVerdicts(
  row: string,
  segments: (Verdict & { source: string })[],
  { preset, language }: Settings,
): Verdict {
  if (segments.length === 0) return { translation: '', confidence: 0, flags: ['empty'] };
  const length = segments.reduce((sum, { source }) => sum + source.length, 0);
  const weighted = segments.reduce((sum, { source, confidence }) => sum + source.length * confidence, 0);
  return {
    translation: presets[preset].join(segments, row, language),
    confidence: roundConfidence(weighted / length),
    flags: flagNames.filter((flag) => segments.some(({ flags }) => flags.includes(flag))),
    error: segments.find(({ error }) => error !== undefined)?.error,
  };
}
