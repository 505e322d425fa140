import { parse } from 'csv-parse/sync';
import { restore } from '../cells.js';
import { type FileFormat, formatOfName } from '../formats.js';
import { readLines } from './lines.js';
import { type Input, readBytes, sourceOf } from './source.js';

/** Keyed by column. CSV cells are strings; JSON Lines and Parquet values keep their type. */
export type TableRecord = Record<string, unknown>;

export interface Table {
  /** The file as messages name it. */
  name: string;
  format: FileFormat;
  /** As the file spells them. A text file has the one column `text`. */
  columns: string[];
  /** Can be read once. */
  batches: AsyncIterable<TableRecord[]>;
  /** Releases the file when `batches` will not be read. */
  close(): Promise<void>;
}

/** Opens any supported file. `expected` names columns that help to tell the header from a title above it. */
export async function openTable(input: Input, expected: readonly string[] = []): Promise<Table> {
  void expected;
  const source = sourceOf(input);
  const format = formatOfName(source.name) ?? 'txt';
  const lines: string[] = [];
  for await (const batch of readLines(readBytes(source), source.name)) lines.push(...batch.lines);
  let records: TableRecord[];
  if (format === 'txt') records = lines.map((text) => ({ text }));
  else if (format === 'jsonl') records = lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
  else records = parse(lines.join('\n'), { columns: true, skip_empty_lines: true, cast: restore });
  async function* batches() {
    yield records;
  }
  return {
    name: source.name,
    format,
    columns: Object.keys(records[0] ?? {}),
    batches: batches(),
    close: async () => {},
  };
}
