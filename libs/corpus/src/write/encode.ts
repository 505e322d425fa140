import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import { cellText, neutralise } from '../cells.js';
import type { Format } from '../formats.js';
import { type Batches, fieldOf } from './records.js';

export interface Layout {
  /** The fields that a table has, in order. JSON Lines has every field of a record. */
  columns: readonly string[];
  /** The field that a text file has, one a line, and that a submission has beside `id`. */
  textColumn: string;
}

async function* lines(batches: Batches, lineOf: (record: object) => string) {
  for await (const batch of batches) if (batch.length > 0) yield `${batch.map(lineOf).join('\n')}\n`;
}

async function* delimited(batches: Batches, header: string[], cellsOf: (record: object) => string[], delimiter = ',') {
  // A row of one empty cell is quoted, since a blank line is no row.
  const options = { delimiter, quoted_match: header.length === 1 ? /^\s*$|\r/ : '\r' };
  yield stringify([header], options);
  for await (const batch of batches) if (batch.length > 0) yield stringify(batch.map(cellsOf), options);
}

const safeCell = (value: unknown) => (typeof value === 'number' ? String(value) : neutralise(cellText(value)));
// Everything that some reader of lines takes for a line end.
const lineBreaks = /[\n\v\f\r\u0085\u2028\u2029]+/g;

function spreadsheet(delimiter: string): Encoder {
  return (batches, { columns }) =>
    delimited(
      batches,
      columns.map(neutralise),
      (record) => columns.map((column) => safeCell(fieldOf(record, column))),
      delimiter,
    );
}

type Encoder = (batches: Batches, layout: Layout) => AsyncIterable<string | Uint8Array>;

const encoders: Record<Format, Encoder> = {
  csv: spreadsheet(','),
  tsv: spreadsheet('\t'),
  jsonl: (batches) => lines(batches, (record) => JSON.stringify(record)),
  txt: (batches, { textColumn }) =>
    lines(batches, (record) => cellText(fieldOf(record, textColumn)).replace(lineBreaks, ' ')),
  submission: (batches, { textColumn }) =>
    delimited(batches, ['id', 'translation'], (record) =>
      ['id', textColumn].map((column) => cellText(fieldOf(record, column))),
    ),
  async *xlsx(batches, { columns }) {
    yield await (await import('./xlsx.js')).encodeXlsx(batches, columns);
  },
  async *parquet(batches, { columns }) {
    yield* (await import('./parquet.js')).encodeParquet(batches, columns);
  },
};

/** The bytes of a file of these records. */
export function encodeRecords(batches: Batches, format: Format, layout: Layout): Readable {
  return Readable.from(encoders[format](batches, layout), { objectMode: false });
}
