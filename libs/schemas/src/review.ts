// What the HTTP API takes and gives for previewing, reviewing and correcting.
import { z } from 'zod';
import { formatNames } from '#corpus';
import { presetNames } from '#text';
import { serverLimits } from './api.js';
import { candidateSchema, flagNames, rowSchema, segmentSchema } from './records.js';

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

const version = z.int().min(0).describe('How often the segment has been corrected, or had a correction withdrawn');
const replaces = 'The version that the writer saw. If the segment has another by now, the answer is 409';

export const withdrawalQuerySchema = z.object({ replaces: index.optional().describe(replaces) });

export const correctionRequestSchema = z.strictObject({
  replaces: version.optional().describe(replaces),
  translation: z
    .string()
    .trim()
    .min(1, "write a translation, or withdraw the correction to have the machine's again")
    .max(serverLimits.rowBytes),
});

export const correctedRowSchema = rowSchema.extend({ version });

export const historySchema = z.object({
  versions: z
    .array(
      z.object({
        version,
        translation: z.string().optional().describe('Absent from a withdrawal'),
        created: z.iso.datetime().optional(),
        error: z.string().optional().describe('Why this version cannot be read'),
      }),
    )
    .describe('The last 100, newest first'),
});

export const changesSchema = z.object({
  changes: z.int().describe("The sum of the segments' versions, which rises with each correction or withdrawal"),
});

const key = String.raw`\d{1,10}\.\d{1,7}`;
const segmentKey = z.string().regex(new RegExp(`^${key}$`), 'write POSITION.SEGMENT, such as 12.0');

export const segmentsQuerySchema = z.strictObject({
  search: z.string().max(1000).optional().describe('Text in the id, the source or the translation as it now stands'),
  flag: z
    .enum([...flagNames, 'any'])
    .optional()
    .describe("A flag of the machine's result"),
  corrected: z.stringbool().optional(),
  sort: z.enum(['confidence', '-confidence']).optional().describe("By the machine's confidence, rising or falling"),
  from: segmentKey.optional().describe('Where the page starts, whether or not that segment still passes'),
  limit: index.min(1).max(100).default(50),
  at: z
    .string()
    .regex(new RegExp(`^${key}(,${key}){0,99}$`), 'write up to 100 keys with commas, such as 12.0,12.1')
    .optional()
    .describe('Gives just these segments, in this order. `search` then only marks its hits'),
});

const marks = z.array(z.object({ kind: z.enum(['hit', 'quantity']), start: z.int(), end: z.int() }));
const neighbour = segmentSchema.pick({ source: true, translation: true }).extend({ position: z.int() });

export const listedSegmentSchema = segmentSchema.omit({ candidates: true }).extend({
  key: segmentKey,
  position: z.int(),
  segment: z.int(),
  id: z.string(),
  segmentsInRow: z.int(),
  version,
  reference: z.string().optional().describe("The row's, on the last of a run of its segments"),
  before: neighbour.optional().describe('The segment before it in the input'),
  after: neighbour.optional(),
  marks: z
    .object({ id: marks, source: marks, translation: marks })
    .describe('Hits of the search, and quantities that the other side lacks, in UTF-16 units. They may overlap'),
});

export const segmentPageSchema = changesSchema.extend({
  matching: z.int().describe('The ready segments that pass'),
  offset: z.int().describe('How many of them come before this page'),
  previous: segmentKey.optional().describe('The `from` of the page before'),
  next: segmentKey.optional(),
  segments: z.array(listedSegmentSchema),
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
export type CorrectionRequest = z.output<typeof correctionRequestSchema>;
export type CorrectedRow = z.output<typeof correctedRowSchema>;
export type CorrectionHistory = z.output<typeof historySchema>;
export type Changes = z.output<typeof changesSchema>;
export type SegmentsQuery = z.output<typeof segmentsQuerySchema>;
export type ListedSegment = z.output<typeof listedSegmentSchema>;
export type Mark = z.output<typeof marks>[number];
export type SegmentPage = z.output<typeof segmentPageSchema>;
export type LabelsQuery = z.output<typeof labelsQuerySchema>;
export type Histogram = z.output<typeof histogramSchema>;
