export { findColumn, idColumns, keepColumns, translationColumns } from './columns.js';
export { type Format, formatNames, formats, parseFormat } from './formats.js';
export { collect, openPairs, openRows, openTranslations } from './read/rows.js';
export type { Pair, Row, RowOptions, Rows, Translation } from './read/rows.js';
export { type Input, readBytes, sourceOf } from './read/source.js';
export type { TableRecord } from './read/contents.js';
export { openTable, type Table } from './read/table.js';
export { encodeRecords, type Layout } from './write/encode.js';
export { checkOutput, type OutputOptions, writeBytes, writeRecords } from './write/output.js';
