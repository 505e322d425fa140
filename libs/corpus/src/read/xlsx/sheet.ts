import { LimitError } from '#errors';
import { CellError, numberCell } from '../../cells.js';
import { bytesOf, limits, tooLong, tooWide } from '../../limits.js';
import { serialText } from '../../times.js';
import type { SheetRow } from '../header.js';
import type { NumberFormat } from './styles.js';
import { RichText, unescapeControls, walkXml } from './xml.js';

/** What the sheets of a workbook have in common. */
export interface SharedParts {
  strings: string[];
  styles: (NumberFormat | undefined)[];
  /** Added to a date to count it from 1900. */
  dayOffset: number;
}

export interface WorkbookRow extends SheetRow {
  /** For the cells that were numbers with a format. `shows` says what each became. */
  formats?: (NumberFormat | undefined)[];
}

/** Counts the empty cells between filled ones too, which cost nothing in the file. */
export const maxSheetCells = 20_000_000;

export const tooManyCells = (where: string) =>
  new LimitError(`${where} has over ${maxSheetCells / 1e6} million cells. Save it as CSV.`);

interface RawCell {
  column: number;
  type?: string;
  format?: NumberFormat;
  value?: string;
  formula?: string;
}

/** `A7` is in column 0, and `AA7` in 26. */
function columnOf(address: string): number {
  const letters = /^[A-Z]{1,3}(?=\d)/.exec(address)?.[0];
  if (!letters) throw new Error(`"${address.slice(0, 20)}" is no cell`);
  return letters.split('').reduce((sum, letter) => 26 * sum + parseInt(letter, 36) - 9, 0) - 1;
}

const lettersOf = (column: number): string =>
  (column < 26 ? '' : lettersOf(Math.floor(column / 26) - 1)) + (10 + (column % 26)).toString(36).toUpperCase();

function numberOrDate(text: string, format: NumberFormat | undefined, dayOffset: number): [unknown, NumberFormat?] {
  const serial = Number(text);
  if (!Number.isFinite(serial)) throw new Error(`"${text.slice(0, 20)}" is no number`);
  if (!format || format.shows === 'number') return [numberCell(text), format];
  // A format may hide the time of a date or the date of a time. The cell keeps both.
  const isDuration = format.code.includes('[h') || format.code.includes('[m') || format.code.includes('[s');
  const hidesPart = format.shows === 'date' ? !Number.isInteger(serial) : serial >= 1 && !isDuration;
  const shows = hidesPart ? 'timestamp' : format.shows;
  const date = serialText(shows === 'time' ? serial : serial + dayOffset, shows);
  return date === undefined ? [serial] : [date, shows === format.shows ? format : { ...format, shows }];
}

function valueOf(cell: RawCell, line: number, shared: SharedParts): [unknown, NumberFormat?] {
  const { type, value = '', formula } = cell;
  const error = (text: string) => new CellError(text, `${lettersOf(cell.column)}${line}`);
  if (type === 'e') return [error(value)];
  if (value === '') return [formula === undefined || type === 'str' ? '' : error(`=${formula}`)];
  if (type === 'inlineStr') return [value];
  if (type === 'str' || type === 'd') return [unescapeControls(value)];
  if (type === 'b') return [value === '1' || value === 'true'];
  if (type !== 's') return numberOrDate(value, cell.format, shared.dayOffset);
  const text: string | undefined = shared.strings[Number(value)];
  if (text === undefined) throw new Error('a cell refers to a missing text');
  return [text];
}

/** Thrown to stop the parser. */
const enough = Symbol('enough rows');

/** The first `count` rows that are not blank. A row ends at its last filled cell. */
export function readSheet(xml: string, shared: SharedParts, where: string, count = Infinity): WorkbookRow[] {
  const rows: WorkbookRow[] = [];
  const rich = new RichText();
  let row: WorkbookRow = { line: 0, cells: [] };
  let cell: RawCell = { column: -1 };
  let total = 0;

  function endCell(): void {
    const [value, format] = valueOf(cell, row.line, shared);
    if (value === '') return;
    if (cell.column >= limits.columns) throw tooWide(`${where}, cell ${lettersOf(cell.column)}${row.line}`);
    while (row.cells.length < cell.column) row.cells.push('');
    row.cells[cell.column] = value;
    if (format) (row.formats ??= [])[cell.column] = format;
  }
  function endRow(): void {
    total += row.cells.length;
    if (total > maxSheetCells) throw tooManyCells(where);
    if (bytesOf(row.cells) > limits.rowBytes) throw tooLong(`${where}, row ${row.line}`);
    if (row.cells.length > 0 && rows.push(row) >= count) throw enough;
  }
  try {
    walkXml(xml, {
      open(name, attribute) {
        if (name === 'row') {
          const line = Number(attribute('r') ?? row.line + 1);
          if (!(line > row.line)) throw new Error('its rows are out of order');
          [row, cell] = [{ line, cells: [] }, { column: -1 }];
        } else if (name === 'c') {
          const address = attribute('r');
          const column = address === undefined ? cell.column + 1 : columnOf(address);
          cell = { column, type: attribute('t'), format: shared.styles[Number(attribute('s') ?? 0)] };
        } else rich.open(name);
      },
      close(name, text) {
        if (name === 'v') cell.value = text;
        else if (name === 'is') cell.value = rich.take();
        else if (name === 'f') cell.formula = text;
        else if (name === 'c') endCell();
        else if (name === 'row') endRow();
        else rich.close(name, text);
      },
    });
  } catch (error) {
    if (error !== enough) throw error;
  }
  return rows;
}
