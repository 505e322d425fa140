import { z } from 'zod';

export const modelListSchema = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      preset: z.string().optional(),
      prefix: z.string().optional(),
      segmentBytes: z.int().optional(),
      workers: z.int().optional().describe('Absent while the queue cannot be reached'),
    }),
  ),
});

export type ModelList = z.output<typeof modelListSchema>;
