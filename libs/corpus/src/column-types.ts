import type { SchemaElement } from 'hyparquet';
import { z } from 'zod';

const cellKinds = ['text', 'integer', 'number', 'boolean', 'date', 'time', 'timestamp'] as const;
export type CellKind = (typeof cellKinds)[number];

/** What the input's format says of a column. It is JSON, so that a job can store it. */
export interface ColumnType {
  /** What every cell holds, unless it is empty. A column of mixed cells is `text`. */
  kind?: CellKind;
  /** The column's part of a Parquet schema, depth first. */
  parquet?: SchemaElement[];
  /** Excel's format codes: one for the column's numbers, and one for its dates and times. */
  numberFormat?: string;
  dateFormat?: string;
}

export type ColumnTypes = Record<string, ColumnType>;

export const columnTypesSchema: z.ZodType<ColumnTypes> = z.record(
  z.string(),
  z.object({
    kind: z.enum(cellKinds).optional(),
    parquet: z.array(z.looseObject({ name: z.string() })).optional(),
    numberFormat: z.string().optional(),
    dateFormat: z.string().optional(),
  }),
);
