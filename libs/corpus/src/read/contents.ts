import type { TableRecord } from '../cells.js';
import type { ColumnTypes } from '../column-types.js';

export interface ReadOptions {
  /** False when a table's first row is data. Its columns are then `1`, `2` and so on. */
  header?: boolean;
  /** False when quotes in CSV or TSV are plain text. */
  quotes?: boolean;
  /** The name of the workbook's sheet to read. */
  sheet?: string;
}

export interface TableOptions extends ReadOptions {
  /** With no `sheet`, a workbook's sheet is chosen by having one of these columns. */
  sheetColumns?: readonly string[];
}

/** What the reader of each format gives. */
export interface Contents {
  /** As the file spells them. A text file has the one column `text`. */
  columns: string[];
  /** Only Parquet and xlsx have them. */
  columnTypes?: ColumnTypes;
  /** The first row was taken for the header, though it names no known column and may be data. */
  isHeaderInDoubt?: boolean;
  /** Can be read once. */
  batches: AsyncIterable<TableRecord[]> | Iterable<TableRecord[]>;
}
