export { cellText, type TableRecord } from './cells.js';
export type { ColumnTypes } from './column-types.js';
export { findColumn, idColumns, keepColumns, translationColumns } from './columns.js';
export { type Format, formatNames, formats } from './formats.js';
export { bytesOf } from './limits.js';
export type { ReadOptions } from './read/contents.js';
export {
  collect,
  openPairs,
  openRows,
  openTranslations,
  type Pair,
  type Row,
  type RowOptions,
  type Rows,
  type Translation,
} from './read/rows.js';
export { type Input, readBytes, sourceOf } from './read/source.js';
export { listSheets, openTable } from './read/table.js';
export { encodeRecords } from './write/encode.js';
export { guardNotice } from './write/guard.js';
export type { Layout } from './write/layout.js';
export { checkOutput, type OutputOptions, writeBytes, writeRecords, type Written } from './write/output.js';
