import { z } from 'zod';
import { utilitySchema } from '#mbr';
import { recipeSchema } from './recipe.js';
import { presetNames } from '#text';
import { pinnedModelSchema, precisions } from '#checkpoint';
import { columnOptionsSchema, prioritySchema } from './options.js';

/** A digest of all that shapes the output; a job submitted again after it was deleted gets `-2`, `-3` and so on. */
export const jobIdSchema = z.string().regex(/^[\da-f]{16}(-\d{1,9})?$/);

const jobModelSchema = z.object({ pinned: pinnedModelSchema, prefix: z.string(), preset: z.enum(presetNames) });

/** The options with every default filled in. */
export const settingsSchema = z.object({
  /** Empty for a job that translates by retrieval alone. */
  models: z.array(jobModelSchema),
  precision: z.enum(precisions).optional(),
  /** Splits, tidies and joins. Each model's own preset normalises what it reads. */
  preset: z.enum(presetNames),
  recipe: recipeSchema,
  seed: z.int(),
  /** Absent when rows are never split. */
  segmentBytes: z.int().optional(),
  columns: columnOptionsSchema,
  versions: z.object({ engine: z.int(), text: z.int(), selection: z.int() }),
});

const fileSchema = z.object({ name: z.string(), digest: z.string(), bytes: z.int() });

export const jobSchema = z.object({
  id: jobIdSchema,
  name: z.string(),
  priority: prioritySchema,
  created: z.iso.datetime(),
  input: fileSchema,
  memory: fileSchema.optional(),
  settings: settingsSchema,
  /** Counts the changes to this record, the last of which was at `updated`. */
  revision: z.int(),
  updated: z.iso.datetime(),
  /** The recipe's utility, until the job is selected again. */
  utility: utilitySchema,
  /** How often failed rows were retried. */
  round: z.int(),
  halted: z.object({ state: z.enum(['cancelled', 'failed']), error: z.string().optional() }).optional(),
});

export type JobModel = z.output<typeof jobModelSchema>;
export type Settings = z.output<typeof settingsSchema>;
export type JobFile = z.output<typeof fileSchema>;
export type Job = z.output<typeof jobSchema>;
