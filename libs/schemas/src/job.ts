import { z } from 'zod';
import { jobFileSchema, jobIdSchema, jobRecordSchema } from '#jobs';
import { utilitySchema } from '#mbr';
import { recipeSchema } from './recipe.js';
import { presetNames } from '#text';
import { pinnedModelSchema, precisions } from '#checkpoint';
import { columnOptionsSchema } from './options.js';

const jobModelSchema = z.object({
  pinned: pinnedModelSchema,
  prefix: z.string(),
  preset: z.enum(presetNames),
  /** The model's own language codes, if it takes any. */
  from: z.string().optional(),
  to: z.string().optional(),
});

const versionsSchema = z.object({ engine: z.int(), text: z.int(), selection: z.int() });

/** The options with every default filled in. */
export const settingsSchema = z.object({
  /** Empty for a job that translates by retrieval alone. */
  models: z.array(jobModelSchema),
  /** Translates the other way, and rates each source given a candidate. */
  reverseModel: jobModelSchema.optional(),
  /** Absent when each worker uses its device's best. */
  precision: z.enum(precisions).optional(),
  /** Splits, tidies and joins. Each model's own preset normalises what it reads. */
  preset: z.enum(presetNames),
  /** The target language as a tag such as `de` or `zh-Hant`, if it is known. */
  language: z.string().optional(),
  recipe: recipeSchema,
  seed: z.int(),
  /** Absent when rows are never split. */
  segmentBytes: z.int().optional(),
  columns: columnOptionsSchema,
  versions: versionsSchema,
});

/** The record of a translation. */
export const jobSchema = jobRecordSchema.extend({
  kind: z.literal('translate'),
  memory: jobFileSchema.optional(),
  glossary: jobFileSchema.optional(),
  settings: settingsSchema,
  /** The recipe's utility, until the job is selected again. */
  utility: utilitySchema,
  /** How often failed rows were retried. */
  round: z.int(),
  /** The parts that were made again after an upgrade, each with the versions that made it. */
  upgraded: z.partialRecord(z.enum(['plan', 'pools', 'selection']), versionsSchema).optional(),
  /** An earlier job that differs only in its utility, and whose pools are copied in place of generating them. */
  poolsFrom: jobIdSchema.optional(),
});

export type JobModel = z.output<typeof jobModelSchema>;
export type Settings = z.output<typeof settingsSchema>;
export type Job = z.output<typeof jobSchema>;

export const allModelsOf = ({ models, reverseModel }: Settings): JobModel[] =>
  reverseModel ? [...models, reverseModel] : models;
