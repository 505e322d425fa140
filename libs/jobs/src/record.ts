import { createHash } from 'node:crypto';
import { z } from 'zod';

/** A digest of all that shapes the output; a job submitted again after it was deleted gets `-2`, `-3` and so on. */
export const jobIdSchema = z.string().regex(/^[\da-f]{16}(-\d{1,9})?$/);

/** Jobs with a higher priority run first. */
export const prioritySchema = z.int().min(-10).max(10);

export const jobFileSchema = z.object({ name: z.string(), digest: z.string(), bytes: z.int() });

/** What `job.json` holds for a job of any kind. */
export const jobRecordSchema = z.object({
  id: jobIdSchema,
  kind: z.string(),
  name: z.string(),
  priority: prioritySchema,
  created: z.iso.datetime(),
  /** Among jobs of one priority, the one with the smallest input runs first. */
  input: jobFileSchema,
  /** Counts the changes to this record, the last of which was at `updated`. */
  revision: z.int(),
  updated: z.iso.datetime(),
  /** How often its tasks have met damaged objects since it was last retried. */
  repairs: z.int().optional(),
  halted: z.object({ state: z.enum(['cancelled', 'failed']), error: z.string().optional() }).optional(),
});

/** What the status of a job of any kind says. */
export const baseStatusSchema = jobRecordSchema
  .pick({ id: true, kind: true, name: true, priority: true, created: true })
  .extend({
    state: z.enum(['planning', 'running', 'done', 'interrupted', 'cancelled', 'failed']),
    error: z.string().optional(),
  });

export type JobFile = z.output<typeof jobFileSchema>;
export type JobRecord = z.output<typeof jobRecordSchema>;
export type BaseStatus = z.output<typeof baseStatusSchema>;

export const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
