import { z } from 'zod';
import { page, yesOrNo } from './query.js';
import { flagNames, rowSchema } from './records.js';

const rowFilterSchema = z.object({
  search: z
    .string()
    .max(1000)
    .optional()
    .describe('Text in the id, source or translation, whatever its case or accents'),
  flag: z.enum(flagNames).optional().describe("A flag of the machine's result"),
  corrected: z.stringbool().optional(),
  sort: z.enum(['confidence', '-confidence']).optional().describe("By the machine's confidence, rising or falling"),
});

export const rowsQuerySchema = z.strictObject({
  ...page,
  ...rowFilterSchema.shape,
  candidates: yesOrNo.describe('Gives each segment its candidates'),
});
export const rowPageSchema = z.object({
  ready: z.int().describe('The rows that can be read already'),
  total: z.int().describe('0 until the job is planned'),
  matching: z.int().optional().describe('With a search, filter or sort: the ready rows that pass'),
  rows: z.array(rowSchema),
});

export type RowFilter = z.output<typeof rowFilterSchema>;
export type RowsQuery = z.output<typeof rowsQuerySchema>;
export type RowPage = z.output<typeof rowPageSchema>;
