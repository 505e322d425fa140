// What the HTTP API takes and gives for previewing, reviewing and correcting.
import { z } from 'zod';
import { formatNames } from '#corpus';
import { presetNames } from '#text';
import { serverLimits } from './api.js';
import { candidateSchema } from './records.js';

export const serverInfoSchema = z.object({
  presets: z.array(z.string()),
  recipes: z.array(z.string()),
  defaultRecipe: z.string(),
  formats: z.array(z.enum(formatNames)),
  hasToken: z.boolean().describe('Whether the server asks for a token'),
  hasQueues: z.boolean().describe("Whether /queues shows a cluster's queues"),
});

export const previewSchema = z.object({
  columns: z.array(z.string()),
  nestedColumns: z.array(z.string()).optional().describe('Fields within columns, such as translation.en'),
  sheets: z.array(z.string()).optional(),
  idColumn: z.string().optional(),
  textColumn: z.string().optional(),
  problem: z.string().optional().describe('Why no rows can be read with these columns'),
  preset: z.enum(presetNames),
  rows: z.array(
    z.object({
      id: z.string(),
      segments: z.array(z.object({ source: z.string(), normalised: z.string() })),
      continues: z.boolean().describe('The row has more segments than are shown'),
    }),
  ),
});

const index = z.coerce.number<number>().int().min(0);
export const segmentPlaceSchema = z.object({ id: z.string(), position: index, segment: index });

export const scoredPoolSchema = z.object({
  candidates: z.array(candidateSchema),
  scores: z.array(z.array(z.number())).describe('Each candidate (a row) against each as the reference, 0 to 100'),
});

export const correctionRequestSchema = z.strictObject({
  translation: z
    .string()
    .trim()
    .min(1, "write a translation, or withdraw the correction to have the machine's again")
    .max(serverLimits.rowBytes),
});

export const labelsQuerySchema = z.strictObject({
  format: z.enum(formatNames).exclude(['txt', 'submission']).default('jsonl'),
  minConfidence: z.coerce.number<number>().min(0).max(1).default(0),
});

export const histogramSchema = z.object({
  segments: z.int(),
  corrected: z.int().describe('Human pairs, which every threshold keeps'),
  atLeast: z.array(z.int()).describe("The model's pairs that a threshold keeps, for 0, 0.01 and so on to 1"),
});

export type ServerInfo = z.output<typeof serverInfoSchema>;
export type Preview = z.output<typeof previewSchema>;
export type SegmentPlace = Omit<z.output<typeof segmentPlaceSchema>, 'id'>;
export type ScoredPool = z.output<typeof scoredPoolSchema>;
export type LabelsQuery = z.output<typeof labelsQuerySchema>;
export type Histogram = z.output<typeof histogramSchema>;
