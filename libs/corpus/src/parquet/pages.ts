import type { AsyncBuffer, ColumnMetaData, RowGroup, SchemaTree } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { getTreePath, isFlatColumn } from 'hyparquet/src/schema.js';
import { LimitError } from '#errors';
import { checkPageRuns } from './runs.js';
import { checkThrift } from './thrift.js';

/** A row group is decoded whole, and a few bytes can stand for millions of equal values. */
const groupLimits = { values: 50_000_000, bytes: 2e9 };

/** The decoder allocates what a page's header claims, so the claims are held against the column's own totals. */
function checkPages(chunk: ArrayBuffer, column: ColumnMetaData, path: SchemaTree[]): void {
  const reader = { view: new DataView(chunk), offset: 0 };
  let [values, bytes] = [0, 0];
  // The decoder reads a nested column to the end of its bytes, however many values it has by then.
  const end = isFlatColumn(path) || column.num_values === 0n ? 0 : chunk.byteLength - 1;
  while (values < column.num_values || reader.offset < end) {
    checkThrift(reader);
    const page = parquetHeader(reader);
    const count = (page.data_page_header ?? page.data_page_header_v2)?.num_values ?? 0;
    const entries = page.dictionary_page_header?.num_values ?? 0;
    const nulls = page.data_page_header_v2?.num_nulls ?? 0;
    const sizes = [count - nulls, nulls, entries, page.compressed_page_size, page.uncompressed_page_size];
    if (!sizes.every((size) => size >= 0) || entries > 8 * page.uncompressed_page_size)
      throw new Error('a page is damaged');
    values += count;
    bytes += page.uncompressed_page_size;
    if (values > column.num_values || bytes > groupLimits.bytes) throw new Error('a page is larger than its column');
    if (count > 0) checkPageRuns(new Uint8Array(chunk, reader.offset, page.compressed_page_size), page, column, path);
    reader.offset += page.compressed_page_size;
  }
}

/** Refuses a row group that is too large to decode, or whose sizes disagree. */
export async function checkGroup(file: AsyncBuffer, schema: SchemaTree, group: RowGroup, name: string): Promise<void> {
  const columns = group.columns.map(({ meta_data: column }) => column!);
  const total = (size: (column: ColumnMetaData) => bigint) => columns.reduce((sum, one) => sum + Number(size(one)), 0);
  if (
    total((one) => one.num_values) > groupLimits.values ||
    total((one) => one.total_uncompressed_size) > groupLimits.bytes
  ) {
    throw new LimitError(
      `${name} has a row group of over ${groupLimits.values / 1e6} million values or ${groupLimits.bytes / 1e9} GB. Write it with smaller row groups.`,
    );
  }
  if (columns.length === 0 || !columns.every((column) => group.num_rows >= 0 && column.num_values >= group.num_rows)) {
    throw new Error('a column is cut short');
  }
  for (const column of columns) {
    const path = getTreePath(schema, column.path_in_schema);
    // Values are decoded by the column's type, and become cells by the schema's.
    const { type } = path.at(-1)!.element;
    if (column.type !== type) {
      throw new Error(
        `the column "${column.path_in_schema.join('.')}" holds ${column.type}, but its schema says ${type}`,
      );
    }
    const start = Number(column.dictionary_page_offset || column.data_page_offset);
    const chunk = await file.slice(start, start + Number(column.total_compressed_size));
    checkPages(chunk, column, path);
  }
}
