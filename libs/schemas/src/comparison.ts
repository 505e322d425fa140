// What the HTTP API takes and gives for comparing two jobs. `first` is the job in the path, and `second` the other.
import { z } from 'zod';
import { jobIdSchema } from '#jobs';

export const comparisonQuerySchema = z.strictObject({ with: jobIdSchema.describe('A job on the same input') });

export const differencesQuerySchema = comparisonQuerySchema.extend({
  offset: z.coerce.number<number>().int().min(0).default(0),
  limit: z.coerce.number<number>().int().min(1).max(1000).default(100),
});

const estimateSchema = z.object({
  value: z.number(),
  interval: z.array(z.number()).length(2).describe('The 95% bootstrap interval'),
});

const comparedScoreSchema = z.object({
  metric: z.enum(['score', 'bleu', 'chrf']),
  first: estimateSchema,
  second: estimateSchema,
  difference: estimateSchema.describe('The second less the first, by a paired bootstrap'),
  pValue: z.number(),
  better: z.enum(['first', 'second']).optional().describe("Absent if the difference's interval includes 0"),
});

export const comparisonSchema = z.object({
  rows: z.int(),
  segments: z.int().describe('A row that the jobs split differently counts as one'),
  differing: z.int(),
  scores: z
    .object({ rows: z.int(), signature: z.string(), metrics: z.array(comparedScoreSchema) })
    .optional()
    .describe("Of the machine's translations of the rows that have a reference in either job"),
});

const sideSchema = z.object({ translation: z.string(), confidence: z.number() });

const differenceSchema = z.object({
  position: z.int(),
  id: z.string(),
  segment: z.int().optional().describe('Absent if this is the whole row'),
  source: z.string(),
  reference: z.string().optional().describe('Present only for a whole row'),
  first: sideSchema,
  second: sideSchema,
});

export const differencePageSchema = z.object({ differences: z.array(differenceSchema) });

export type ComparisonQuery = z.output<typeof comparisonQuerySchema>;
export type DifferencesQuery = z.output<typeof differencesQuerySchema>;
export type Estimate = z.output<typeof estimateSchema>;
export type ComparedScore = z.output<typeof comparedScoreSchema>;
export type Comparison = z.output<typeof comparisonSchema>;
export type Difference = z.output<typeof differenceSchema>;
export type DifferencePage = z.output<typeof differencePageSchema>;
