import { z } from 'zod';
import { type Flag, flagNames } from '#schemas';
import { faithfulnessFlags, type Preset } from '#text';
import { numberAgreement } from '#mbr';
import type { RunSegment } from './run.js';

const share = z.number().min(0).max(1);

/** What a model's pair must pass. */
export const filtersSchema = z
  .object({
    minConfidence: share.default(0),
    /** The most confident share of the pairs that pass every other filter. */
    keep: share.default(1),
    allowFlags: z.array(z.enum(flagNames)).default([]),
    /** Of the translation's length to the source's, in UTF-8 bytes, which vary less between scripts than characters. */
    minRatio: z.number().min(0).default(0.3),
    maxRatio: z.number().positive().default(3),
    minNumberAgreement: share.default(0.5),
  })
  .refine(({ minRatio, maxRatio }) => minRatio <= maxRatio, 'the least length ratio is above the greatest');

export type Filters = z.output<typeof filtersSchema>;
export type FiltersInput = z.input<typeof filtersSchema>;

/** Why a pair is removed, in the order of the filters. It counts under the first that applies. */
export const reasons = {
  excludedTablet: 'held-out tablet',
  excludedText: 'held-out text',
  misfit: 'does not align',
  translated: 'has a human translation',
  flagged: 'flagged',
  empty: 'no text',
  lengthRatio: 'length ratio',
  numbers: 'numbers differ',
  duplicate: 'duplicate',
  confidence: 'low confidence',
  share: 'outside the share kept',
} as const;

export type Reason = keyof typeof reasons;

export interface Counts {
  read: number;
  removed: Record<Reason, number>;
  kept: number;
}

export function noCounts(): Counts {
  const removed = Object.fromEntries(Object.keys(reasons).map((reason) => [reason, 0])) as Counts['removed'];
  return { read: 0, removed, kept: 0 };
}

const hasText = (text: string) => /[\p{L}\p{N}]/u.test(text.replace(/<(?:big_)?gap>/g, ''));

/** What is wrong with a pair taken alone. `source` is the segment's, normalised. A correction need only have text. */
export function faultOf(segment: RunSegment, source: string, preset: Preset, filters: Filters): Reason | undefined {
  const { translation, flags, corrected } = segment;
  const isBarred = (flag: Flag) => !filters.allowFlags.includes(flag);
  if (!corrected && flags.some(isBarred)) return 'flagged';
  if (!hasText(source) || !hasText(translation)) return 'empty';
  if (corrected) return undefined;
  const ratio = Buffer.byteLength(translation) / Buffer.byteLength(source);
  if (ratio < filters.minRatio || ratio > filters.maxRatio) return 'lengthRatio';
  if (numberAgreement(source, translation) < filters.minNumberAgreement) return 'numbers';
  // A file of pairs has no flags, so the pair itself is looked at.
  return faithfulnessFlags(preset, source, translation).some(isBarred) ? 'flagged' : undefined;
}
