import { z } from 'zod';
import { jobIdSchema as job } from './job.js';

const index = z.int().min(0);
const shard = { job, window: index, shard: index };

/** One run of one stage. It holds names only: what there is to do is read from the store when it runs. */
export const taskSchema = z.discriminatedUnion('stage', [
  z.object({ stage: z.literal('plan'), job }),
  /** `model` is a place in the job's list of models. */
  z.object({ stage: z.literal('generate'), ...shard, model: index, modelName: z.string() }),
  z.object({ stage: z.literal('reduce'), ...shard }),
  /** One window's rows or, with no `window`, the job's output and report. */
  z.object({ stage: z.literal('assemble'), job, window: index.optional() }),
]);

export type Task = z.output<typeof taskSchema>;

/** Equal for equal tasks, and made of letters, digits, underscores and hyphens only. */
export function taskId(task: Task): string {
  const { stage, job, window, shard, model } = { window: undefined, shard: undefined, model: undefined, ...task };
  return [stage, job, window, shard, model].filter((part) => part !== undefined).join('_');
}
