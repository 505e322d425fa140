export { cellText } from './cells.js';
export { findColumn, idColumns, keepColumns, translationColumns } from './columns.js';
export { type Format, formatNames, formats } from './formats.js';
export type { TableRecord } from './read/contents.js';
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
export { openTable } from './read/table.js';
export { encodeRecords, type Layout } from './write/encode.js';
export { checkOutput, type OutputOptions, writeBytes, writeRecords } from './write/output.js';
