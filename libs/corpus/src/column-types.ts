import type { SchemaElement } from 'hyparquet';

export type CellKind = 'text' | 'integer' | 'number' | 'boolean' | 'date' | 'time' | 'timestamp';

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
