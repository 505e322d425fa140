import { pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { parse as parseWhole } from 'csv-parse/sync';
import { InputError } from '#errors';
import { limits, maxCells, tooLong, tooWide } from '../limits.js';
import type { ReadOptions } from './contents.js';
import { type Dialect, dialectOf } from './dialect.js';
import { headerReach, type SheetRow } from './header.js';
import { peek } from './peek.js';

function unclosedQuote(name: string, line: number): InputError {
  return new InputError(
    `${name}, line ${line}: a quote opens a cell and is not closed in that row, so it would swallow the rows below. ` +
      'Put the whole cell in quotes, and double each quote inside it. If quotes are plain text in this file, give --no-quotes.',
  );
}

/** Whether a record that spans lines is really several rows, of which the first has a stray opening quote. */
function swallowsRows(raw: string, { delimiter, ltrim, width }: Dialect): boolean {
  try {
    parseWhole(raw, { delimiter, ltrim, record_delimiter: '\n' });
  } catch {
    return true;
  }
  // Another stray quote at the end of a later cell makes it valid CSV, but each line still has a whole row's cells.
  const separator = delimiter === '\t' ? delimiter : new RegExp(`[${delimiter}](?! )`);
  const [first, ...others] = raw.split('\n').flatMap((line) => (line ? [line.split(separator, width)] : []));
  const shape = (id: string) => id.replace(/[\da-f]+/g, '0');
  const isRow = (cells: string[]) =>
    cells.length >= width && (delimiter === '\t' || shape(cells[0]) === shape(first[0]));
  return width > 1 && others.length > 0 && [first, ...others].every(isRow);
}

/** The rows of CSV or TSV, without blank ones. `names` are columns that the header may have. */
export async function* readDelimited(
  batches: AsyncIterable<string[]>,
  usual: string,
  names: readonly string[],
  name: string,
  { quotes = true }: ReadOptions,
): AsyncGenerator<SheetRow[]> {
  const { head, all } = await peek(batches, headerReach);
  const dialect = dialectOf(head, usual, names);
  const { delimiter, ltrim, width } = dialect;

  async function* text() {
    // The parser builds an error for each record unlike the first, which is slow, so a blank row of full width leads.
    yield `${delimiter.repeat(width - 1)}\n`;
    for await (const lines of all) yield `${lines.join('\n')}\n`;
  }
  let line = 0;
  let rows: SheetRow[] = [];
  /** A record's raw text starts with the empty lines that the parser skipped. */
  function pastEmptyLines(text: string): string {
    const skipped = /^\s*\n(?!$)/.exec(text)?.[0] ?? '';
    line += skipped.split('\n').length - 1;
    return text.slice(skipped.length);
  }
  function add(record: string[], text: string): void {
    const raw = pastEmptyLines(text);
    if (record.length > maxCells) throw tooWide(`${name}, line ${line}`);
    const breaks = raw.indexOf('\n') === raw.length - 1 ? 1 : raw.split('\n').length - 1;
    if (breaks > 1 && swallowsRows(raw, dialect)) throw unclosedQuote(name, line);
    const isBlank = (width > 1 || record.length > 1) && record.every((cell) => cell.trim() === '');
    if (!isBlank && !(line === 1 && dialect.isDeclared)) rows.push({ line, cells: record });
    line += breaks;
  }

  // A quote inside an unquoted cell, as in 5" nail, is text. An empty line would cost an error too.
  const lenient = { relax_quotes: true, relax_column_count: true, skip_empty_lines: true, raw: true };
  // Past the greatest width the rest of a line is one cell, so a line of commas never becomes millions of cells.
  const bounded = { max_record_size: limits.rowBytes, ignore_last_delimiters: maxCells + 1 };
  const parser = parse({ ...lenient, ...bounded, delimiter, ltrim, quote: quotes && '"', record_delimiter: '\n' });
  try {
    for await (const first of pipeline(text, parser, () => {})) {
      for (let next = first; next !== null; next = parser.read()) add(next.record, next.raw);
      yield rows;
      rows = [];
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // Records that were parsed before the fault still count towards its line.
    for (let next = parser.read(); next !== null; next = parser.read()) add(next.record, next.raw);
    pastEmptyLines(String(error.raw));
    throw quotes ? unclosedQuote(name, line) : tooLong(`${name}, line ${line}`);
  }
}
