/** Keyed by column. The cells of a sheet are strings; JSON Lines and Parquet values keep their type. */
export type TableRecord = Record<string, unknown>;

/** What the reader of each format gives. */
export interface Contents {
  /** As the file spells them. A text file has the one column `text`. */
  columns: string[];
  /** Can be read once. */
  batches: AsyncIterable<TableRecord[]>;
}
