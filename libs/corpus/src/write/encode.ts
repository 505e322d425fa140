import { Readable } from 'node:stream';
import { cellText, fieldOf, jsonText } from '../cells.js';
import type { Format } from '../formats.js';
import { innerFormula, needsGuard, rewritten } from './guard.js';
import type { Batches, Layout } from './layout.js';

type Encoder = (batches: Batches, layout: Layout) => AsyncIterable<string | Uint8Array>;

async function* lines(batches: Batches, lineOf: (record: object) => string) {
  for await (const batch of batches) if (batch.length > 0) yield `${batch.map(lineOf).join('\n')}\n`;
}

interface Style {
  delimiter: string;
  /** Cells to quote, besides those that CSV itself needs quoted. */
  quoted: RegExp[];
  bom?: boolean;
}

async function* delimited(batches: Batches, header: string[], cellsOf: (record: object) => string[], style: Style) {
  const { stringify } = await import('csv-stringify/sync');
  // A row of one empty cell is quoted, since a blank line is no row.
  const quoted = [header.length === 1 ? /^\s*$|\r/ : /\r/, ...style.quoted];
  const options = {
    delimiter: style.delimiter,
    quoted_match: new RegExp(quoted.map(({ source }) => source).join('|')),
  };
  yield stringify([header], { ...options, bom: style.bom });
  for await (const batch of batches) if (batch.length > 0) yield stringify(batch.map(cellsOf), options);
}

function spreadsheet(delimiter: string): Encoder {
  return (batches, { columns, byteOrderMark, onGuard }) => {
    function guarded(value: unknown): string {
      const text = cellText(value);
      if (!needsGuard(text)) return text;
      onGuard?.();
      return `'${text}`;
    }
    const cellsOf = (record: object) => columns.map((column) => guarded(fieldOf(record, column)));
    const quoted = byteOrderMark ? [innerFormula, rewritten] : [innerFormula];
    return delimited(batches, columns.map(guarded), cellsOf, { delimiter, quoted, bom: byteOrderMark });
  };
}

// Everything that some reader of lines takes for a line end.
const lineBreaks = /[\n\v\f\r\u0085\u2028\u2029]+/g;

const encoders: Record<Format, Encoder> = {
  csv: spreadsheet(','),
  tsv: spreadsheet('\t'),
  jsonl: (batches) => lines(batches, jsonText),
  txt: (batches, { textColumn }) =>
    lines(batches, (record) => cellText(fieldOf(record, textColumn)).replace(lineBreaks, ' ')),
  submission(batches, { textColumn }) {
    const cellsOf = (record: object) => ['id', textColumn].map((column) => cellText(fieldOf(record, column)));
    return delimited(batches, ['id', 'translation'], cellsOf, { delimiter: ',', quoted: [] });
  },
  async *xlsx(batches, layout) {
    yield await (await import('./xlsx.js')).encodeXlsx(batches, layout);
  },
  async *parquet(batches, layout) {
    yield* (await import('./parquet.js')).encodeParquet(batches, layout);
  },
};

/** The bytes of a file of these records. */
export function encodeRecords(batches: Batches, format: Format, layout: Layout): Readable {
  return Readable.from(encoders[format](batches, layout), { objectMode: false });
}
