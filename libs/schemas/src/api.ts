// What the HTTP API takes and gives. The server validates with these, and the client and OpenAPI take their types.
import { z } from 'zod';
import { formatNames } from '#corpus';
import { jobIdSchema, prioritySchema, uploadIdSchema } from '#jobs';
import { utilitySchema } from '#mbr';
import { jobOptionsSchema } from './options.js';
import { page, whole, yesOrNo } from './query.js';
import { statusSchema } from './status.js';
import { trainingPlanSchema, trainingStatusSchema } from './training.js';

export * from './models.js';
export * from './rows.js';

/** What one request may ask of a server. The operator can change `fileBytes`. */
export const serverLimits = {
  fileBytes: 500_000_000,
  memoryBytes: 50_000_000,
  /** The memory that reading or writing one file may take. */
  readingBytes: 1_500_000_000,
  bodyBytes: 4_000_000,
  rows: 5_000_000,
  /** A row's text, and its reference. */
  rowBytes: 100_000,
  /** A row with its id and kept columns. */
  wholeRowBytes: 1_000_000,
  models: 8,
  candidates: 256,
  newTokens: 2048,
};

export const uploadQuerySchema = z.strictObject({
  name: z.string().max(1024).optional().describe("The file's name. Its extension gives the format"),
});

const submissionShape = {
  name: z.string().min(1).max(200).optional(),
  priority: prioritySchema.optional().describe('Higher runs first. Default: 0'),
};

export const jobRequestSchema = jobOptionsSchema
  .extend({
    kind: z.literal('translate').optional(),
    file: uploadIdSchema.optional().describe('An upload to translate'),
    texts: z.array(z.string()).optional().describe('Texts to translate, one for each row'),
    object: z.string().max(1024).optional().describe('An s3:// address to translate, under an allowed prefix'),
    models: z.array(z.string().max(200)).max(serverLimits.models).default([]).describe('Names from GET /v1/models'),
    reverseModel: z
      .string()
      .max(200)
      .optional()
      .describe('A model that translates the other way, to judge the candidates'),
    memory: z
      .union([uploadIdSchema, jobIdSchema], 'expected the id that POST /v1/files gave, or that of a job')
      .optional()
      .describe('An upload of known pairs, or a job whose corrections they are'),
    glossary: uploadIdSchema.optional().describe('An upload of terms with their translations, or an onomasticon'),
    ...submissionShape,
  })
  .refine(
    ({ file, texts, object }) => [file, texts, object].filter((input) => input !== undefined).length === 1,
    'give exactly one of file, texts and object',
  );

/** A plan whose files are uploads, and whose model is one that the server offers or has trained. */
const trainRequestSchema = trainingPlanSchema.extend({
  kind: z.literal('train'),
  new: z.enum(['tiny', 'small', 'base']).optional(),
  ...submissionShape,
});
export const anyRequestSchema = z.discriminatedUnion('kind', [jobRequestSchema, trainRequestSchema]);

const servedShape = {
  waitingFor: z.array(z.string()).optional().describe('Models that have work left and no worker'),
  waiting: z.string().optional().describe('What the job waits for, in words'),
  existed: z.literal(true).optional().describe('In the answer to a submission: the job was there already'),
};
export const servedStatusSchema = statusSchema.extend({
  ...servedShape,
  recipe: z.string().optional().describe('The name of its recipe, if that is a built-in one'),
});
const servedTrainingSchema = trainingStatusSchema.extend(servedShape);
/** A training's status is the one that has the field `training`. */
export const anyStatusSchema = z.union([servedStatusSchema, servedTrainingSchema]);

export const listQuerySchema = z.strictObject({
  ...page,
  search: z.string().max(200).optional().describe("Words of a job's name or its input's, or the start of its id"),
});
export const jobListSchema = z.object({
  total: z.int(),
  jobs: z.array(anyStatusSchema),
  damaged: z
    .array(z.object({ id: z.string(), error: z.string() }))
    .optional()
    .describe('Jobs of this page that cannot be read'),
});

export const resultsQuerySchema = z.strictObject({
  format: z.enum(formatNames).default('jsonl'),
  nBest: whole(1).optional().describe("Writes each segment's best candidates"),
  keepColumns: z
    .stringbool()
    .optional()
    .describe("Writes the source and the input's other columns. Default: as submitted"),
  byteOrderMark: z.stringbool().optional().describe('Starts CSV and TSV with the mark by which Excel knows UTF-8'),
  partial: yesOrNo.describe('Gives the rows that are ready of a job that is not done'),
});

export const writtenSchema = z.object({
  guardedCells: z.int().describe('Cells of CSV or TSV that are given an apostrophe'),
});

export const selectRequestSchema = z.strictObject({ utility: utilitySchema });

export const faultSchema = z.object({ statusCode: z.int(), message: z.string() });

export type JobRequest = z.output<typeof jobRequestSchema>;
export type JobRequestInput = z.input<typeof jobRequestSchema>;
export type ServedStatus = z.output<typeof servedStatusSchema>;
export type ListQuery = z.output<typeof listQuerySchema>;
export type JobList = z.output<typeof jobListSchema>;
export type ResultsQuery = z.output<typeof resultsQuerySchema>;
export type Fault = z.output<typeof faultSchema>;
export type TrainRequest = z.output<typeof trainRequestSchema>;
export type AnyRequestInput = z.input<typeof anyRequestSchema>;
export type ServedTraining = z.output<typeof servedTrainingSchema>;
export type AnyStatus = ServedStatus | ServedTraining;
