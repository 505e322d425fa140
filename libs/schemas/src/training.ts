import { z } from 'zod';
import { pinnedModelSchema } from '#checkpoint';
import { baseStatusSchema, jobFileSchema, jobRecordSchema, uploadIdSchema } from '#jobs';
import { pairOptions, runOptions, stageOptions } from '#options';
import { presetNames } from '#text';
import { shapeOf } from './options.js';

const vocabularySchema = z.union([z.literal('bytes'), z.coerce.number().int().min(400).max(250_000)]).optional();

export const stageOptionsSchema = z.object(shapeOf(stageOptions));
export const pairOptionsSchema = z.object(shapeOf(pairOptions));

const taskShape = {
  /** With `spans`, the file holds untranslated text, and the model learns to fill in masked spans of it. */
  task: z.enum(['translate', 'spans']).default('translate'),
  /** How often each of its rows is seen in an epoch. */
  weight: z.number().positive().max(1000).default(1),
};

const plannedFileSchema = z.preprocess(
  (file) => (typeof file === 'string' ? { file } : file),
  z.strictObject({ file: z.string().min(1), ...taskShape, ...pairOptionsSchema.shape }),
);

/** What a user writes. An option of the plan holds for each stage and file that has none of its own. */
export const trainingPlanSchema = z.strictObject({
  ...shapeOf(runOptions),
  new: z.union([z.string(), z.record(z.string(), z.unknown())]).optional(),
  vocabulary: vocabularySchema,
  validation: z.union([z.number().gt(0).lt(1), z.string()]).optional(),
  ...pairOptionsSchema.shape,
  ...stageOptionsSchema.shape,
  stages: z
    .array(z.strictObject({ files: z.array(plannedFileSchema).min(1).max(32), ...stageOptionsSchema.shape }))
    .min(1)
    .max(16),
});

/** A training on the pairs of a finished translation. By default it takes the job's preset, prompt and languages. */
export const jobTrainingSchema = z.strictObject({
  minConfidence: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe("Adds the model's pairs of at least this confidence to the corrections"),
  model: z.string().max(200).optional().describe('The model to go on from'),
  new: z.enum(['tiny', 'small', 'base']).optional(),
  validation: uploadIdSchema.optional().describe('An upload of pairs to judge the run by'),
  name: z.string().min(1).max(200).optional(),
  ...pairOptionsSchema.omit({ textColumn: true, targetColumn: true }).shape,
  ...stageOptionsSchema.shape,
});

/** `file` is a place in the job's `files`. */
const dataSchema = z.object({
  file: z.int(),
  ...taskShape,
  ...pairOptionsSchema.shape,
  preset: z.enum(presetNames),
  prefix: z.string(),
  /** The target language as it was given. `from` and `to` are the model's own codes, if it takes any. */
  language: z.string().optional(),
});

export const trainingSettingsSchema = z.object({
  /** The model to go on from, or the config.json and vocabulary of a new one. */
  base: z.union([
    z.object({ pinned: pinnedModelSchema }),
    z.object({ config: z.record(z.string(), z.unknown()), vocabulary: vocabularySchema }),
  ]),
  stages: z.array(z.object({ data: z.array(dataSchema), options: stageOptionsSchema })),
  /** A file, a share of the last stage's tablets with the most pairs to take, or neither. */
  validation: z.object({ file: z.int().optional(), share: z.number().optional(), most: z.int().optional() }),
  seed: z.int(),
  version: z.int(),
});

export const trainingJobSchema = jobRecordSchema.extend({
  kind: z.literal('train'),
  files: z.array(jobFileSchema),
  training: trainingSettingsSchema,
});

/** `step` counts through all the stages. A point has the mean loss since the one before, a validation score, or both. */
export const curvePointSchema = z.object({
  stage: z.int(),
  step: z.int(),
  loss: z.number().optional(),
  learningRate: z.number().optional(),
  score: z.number().optional(),
});

/** A few validation pairs, each with its translation by the checkpoint of `step`. */
export const samplesSchema = z.object({
  step: z.int(),
  pairs: z.array(z.object({ source: z.string(), reference: z.string(), translation: z.string() })),
});

/** What became of one file's rows. */
export const dataCountsSchema = z.object({
  name: z.string(),
  used: z.int(),
  /** Left out: a side is empty, is too long, or is held out, or the model could not write the target. */
  empty: z.int(),
  tooLong: z.int(),
  heldOut: z.int(),
  unwritable: z.int(),
  /** Used, though the source has a character that the tokenizer lacks. */
  partlyUnreadable: z.int(),
});

export const trainingReportSchema = z.object({
  /** The name under which a server translates with the result. */
  model: z.string(),
  isAdapter: z.boolean(),
  files: z.array(jobFileSchema),
  /** The step whose weights are the result. */
  step: z.int(),
  score: z.number().optional(),
  /** Why the last stage ended. */
  ended: z.enum(['finished', 'no longer improving', 'loss not finite']),
});

export const trainingDetailsSchema = z.object({
  training: z.object({
    /** The total is 0 until the pairs have been read. */
    steps: z.object({ done: z.int(), total: z.int() }),
    data: z.array(z.array(dataCountsSchema)),
    validationPairs: z.int(),
    curve: z.array(curvePointSchema),
    samples: samplesSchema.optional(),
    result: trainingReportSchema.optional(),
  }),
  secondsLeft: z.number().optional(),
});

export const trainingStatusSchema = baseStatusSchema.extend(trainingDetailsSchema.shape);

export type TrainingStatus = z.output<typeof trainingStatusSchema>;
export type PairOptions = z.output<typeof pairOptionsSchema>;
export type StageOptions = z.output<typeof stageOptionsSchema>;
export type TrainingPlan = z.output<typeof trainingPlanSchema>;
export type TrainingPlanInput = z.input<typeof trainingPlanSchema>;
export type TrainingData = z.output<typeof dataSchema>;
export type TrainingSettings = z.output<typeof trainingSettingsSchema>;
export type TrainingJob = z.output<typeof trainingJobSchema>;
export type CurvePoint = z.output<typeof curvePointSchema>;
export type Samples = z.output<typeof samplesSchema>;
export type JobTraining = z.output<typeof jobTrainingSchema>;
export type JobTrainingInput = z.input<typeof jobTrainingSchema>;
export type DataCounts = z.output<typeof dataCountsSchema>;
export type TrainingReport = z.output<typeof trainingReportSchema>;
export type TrainingDetails = z.output<typeof trainingDetailsSchema>;
