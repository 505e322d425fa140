import { z } from 'zod';
import type { ColumnTypes } from '#corpus';
import { candidateSchema, outcomeSchema, rowSchema, segmentSchema, verdictSchema } from '#schemas';

/** A segment's shard within its window, and its index in that shard. */
const place = z.tuple([z.int(), z.int()]);

export const planSchema = z.object({
  windows: z.array(z.object({ rows: z.int(), shards: z.array(z.object({ segments: z.int(), bytes: z.int() })) })),
  /** The names of the input's other columns. */
  columns: z.array(z.string()),
  columnTypes: z.record(z.string(), z.custom<ColumnTypes[string]>()).optional(),
  /** The first position of each object of columns, and the one past its last. The first release kept them in the rows. */
  columnSpans: z.array(z.tuple([z.int(), z.int()])).optional(),
  seconds: z.number(),
});

const plannedRow = rowSchema.pick({ position: true, id: true, source: true, reference: true, columns: true }).extend({
  /** A segment that needs no model has its `translation` already; any other has its place `at`. */
  segments: z.array(
    z.object({
      source: z.string(),
      translation: z.string().optional(),
      retrieved: z.literal(true).optional(),
      at: place.optional(),
    }),
  ),
});
export const plannedWindowSchema = z.object({ rows: z.array(plannedRow) });

export const columnsSchema = z.object({ rows: z.array(rowSchema.shape.columns.unwrap()) });

export const shardSchema = z.object({ segments: z.array(z.string()) });

export const poolSchema = z.object({ outcomes: z.array(outcomeSchema), seconds: z.number() });

/** For each segment, its candidates' texts, each with one judge's log-probability per token. */
export const ratingsSchema = z.object({ ratings: z.array(z.array(z.tuple([z.string(), z.number()]))) });

const seconds = z.object({ generate: z.number(), reduce: z.number() });
const choice = verdictSchema.extend({ candidates: z.array(candidateSchema) });
export const resultSchema = z.object({ choices: z.array(choice), seconds });

const assembledRow = rowSchema.extend({
  /** The translation from the pools that is nearest the reference. */
  best: z.string().optional(),
  segments: z.array(segmentSchema.omit({ candidates: true }).extend({ at: place.optional() })),
});
export const assembledWindowSchema = z.object({ rows: z.array(assembledRow), seconds });

/** Checked in one loop, since a schema for each of a large job's numbers would slow its first search. */
const numbers = (isValid: (value: number) => boolean) =>
  z.custom<number[]>((list) => Array.isArray(list) && list.every((item) => typeof item === 'number' && isValid(item)));
const integers = numbers(Number.isInteger);

/** Flags are bits. */
const verdictLists = z.object({ confidences: numbers((value) => value >= 0 && value <= 1), flags: integers });

export const catalogueSchema = verdictLists.extend({
  /** Three folded lines for each row: its id, its segments' sources, and their translations. Tabs part the segments. */
  texts: z.array(z.string()),
  /** How many segments each row has, and the verdicts of all of them. Earlier releases catalogued only whole rows. */
  segments: verdictLists.extend({ counts: integers }).optional(),
});

/** One with no translation withdraws those before it. */
export const correctionSchema = z.object({ translation: z.string().optional(), created: z.iso.datetime() });

/** How often each shard has been retried, by its name. Most never are. */
export const retriesSchema = z.object({ attempts: z.record(z.string(), z.int()) });

export type Plan = z.output<typeof planSchema>;
export type PlannedRow = z.output<typeof plannedRow>;
export type Catalogue = Required<z.output<typeof catalogueSchema>>;
export type Choice = z.output<typeof choice>;
export type AssembledRow = z.output<typeof assembledRow>;
