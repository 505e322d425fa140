import type { ColumnTypes } from '../column-types.js';

export type Batches = AsyncIterable<readonly object[]> | Iterable<readonly object[]>;

export interface Layout {
  /** The fields that a table has, in order. JSON Lines has every field of a record. */
  columns: readonly string[];
  /** The field that a text file has, one a line, and that a submission has beside `id`. */
  textColumn: string;
  /** Parquet and xlsx give these columns the type that they had in the input. */
  types?: ColumnTypes;
  /** For a spreadsheet: starts CSV and TSV with the mark by which Excel knows UTF-8, and quotes ids such as 007. */
  byteOrderMark?: boolean;
  /** Called for each cell of CSV or TSV that is given an apostrophe. */
  onGuard?: () => void;
}
