import { z } from 'zod';

/** Stored catalogues hold flags as bits in this order, so a new one goes last. */
export const flagNames = ['empty', 'cut', 'looping', 'retrieved', 'failed', 'numbers', 'short', 'unreadable'] as const;
export type Flag = (typeof flagNames)[number];

export const candidateSchema = z.object({
  text: z.string(),
  count: z.int(),
  utility: z.number().nullable(),
  logProb: z.number().optional(),
  tokens: z.int().optional(),
  from: z.string().optional(),
  /** The terms that the job worked out, such as `rating`. */
  scores: z.record(z.string(), z.number()).optional(),
  /** Cut or looping, so it wins only if all are. */
  unsound: z.literal(true).optional(),
});

/** What was chosen for a segment or a row. `error` says why it is flagged `failed`. */
export const verdictSchema = z.object({
  translation: z.string(),
  confidence: z.number(),
  flags: z.array(z.enum(flagNames)),
  error: z.string().optional(),
});

export const segmentSchema = z.object({
  source: z.string(),
  ...verdictSchema.shape,
  /** A person chose or wrote the translation. It has a confidence of 1 and no flags, and `machine` is what it replaced. */
  corrected: z.literal(true).optional(),
  machine: verdictSchema.optional(),
  /** Best first. Present only when asked for, since candidates are most of a job's bulk. */
  candidates: z.array(candidateSchema).optional(),
});

export const rowSchema = z.object({
  /** The row's place in the input, from 0. Ids may repeat; positions do not. */
  position: z.int(),
  id: z.string(),
  source: z.string(),
  ...verdictSchema.shape,
  /** One of its segments is. */
  corrected: z.literal(true).optional(),
  reference: z.string().optional(),
  /** The input's other columns, when they are kept. */
  columns: z.record(z.string(), z.unknown()).optional(),
  segments: z.array(segmentSchema),
});

export type Candidate = z.output<typeof candidateSchema>;
export type Verdict = z.output<typeof verdictSchema>;
export type Segment = z.output<typeof segmentSchema>;
export type ResultRow = z.output<typeof rowSchema>;
