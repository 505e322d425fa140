import { InputError } from '#errors';
import type { CellKind, ColumnType } from '../../column-types.js';
import type { Contents, TableOptions } from '../contents.js';
import { countNamed, findHeader, headerReach } from '../header.js';
import type { OpenInput } from '../input.js';
import { maxSheetCells, tooManyCells, type WorkbookRow } from './sheet.js';
import { openWorkbook, type Sheet } from './workbook.js';

const batchRows = 1024;

const listed = (sheets: Sheet[]) => sheets.map(({ name }) => `"${name}"`).join(', ');

function namedSheet(sheets: Sheet[], wanted: string, file: string): Sheet {
  const sheet = sheets.find(({ name }) => name.trim().toLowerCase() === wanted.trim().toLowerCase());
  if (sheet) return sheet;
  throw new InputError(`${file} has no sheet "${wanted}". Choose one of: ${listed(sheets)}.`);
}

/** The one visible sheet that has a column from the first of `preferences` that any has, or else that has rows. */
function findSheet(sheets: Sheet[], preferences: (readonly string[])[], file: string): Sheet | undefined {
  const filled = sheets
    .filter(({ isHidden }) => !isHidden)
    .map((sheet) => ({ ...sheet, head: sheet.rows(headerReach) }))
    .filter(({ head }) => head.length > 0);
  const having = (names: readonly string[]) =>
    filled.filter(({ head }) => head.some(({ cells }) => countNamed(cells, names) > 0));
  const candidates = preferences.map(having).find((found) => found.length > 0) ?? filled;
  if (candidates.length <= 1) return candidates.at(0);
  throw new InputError(`${file} has a table on several sheets: ${listed(candidates)}. Choose one with --sheet.`);
}

function kindOf(cell: unknown): CellKind {
  if (typeof cell === 'number') return Number.isSafeInteger(cell) ? 'integer' : 'number';
  return typeof cell === 'boolean' ? 'boolean' : 'text';
}

/** Pairs of kinds of which the second can hold the first. */
const wider: Partial<Record<CellKind, CellKind>> = { integer: 'number', date: 'timestamp' };

function typeOf(rows: WorkbookRow[], column: number): ColumnType {
  const type: ColumnType = {};
  const kinds = new Set<CellKind>();
  for (const { cells, formats } of rows) {
    const [cell = '', format] = [cells[column], formats?.[column]];
    if (cell === '') continue;
    if (format) type[format.shows === 'number' ? 'numberFormat' : 'dateFormat'] ??= format.code;
    // A time of day ends at 24:00, and a duration has no type of its own.
    const isDuration = format?.shows === 'time' && parseInt(cell as string) >= 24;
    kinds.add(format && format.shows !== 'number' && !isDuration ? format.shows : kindOf(cell));
  }
  const needed = [...kinds].filter((kind) => !kinds.has(wider[kind]!));
  return { ...type, kind: needed.length === 1 ? needed[0] : 'text' };
}

/** `names` are the columns that a header may have, and `expected` those of them that the caller asked for. */
export async function readXlsx(
  opened: OpenInput,
  names: readonly string[],
  expected: readonly string[],
  options: TableOptions,
): Promise<Contents> {
  const sheets = await openWorkbook(opened);
  const preferences = options.header === false ? [] : [options.sheetColumns ?? expected, names];
  const sheet =
    options.sheet === undefined
      ? findSheet(sheets, preferences, opened.name)
      : namedSheet(sheets, options.sheet, opened.name);
  const all = sheet?.rows() ?? [];

  // A cell past the header's end is in a column with no name.
  const width = all.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
  if (all.length * width > maxSheetCells) throw tooManyCells(opened.name);
  for (const { cells } of all) while (cells.length < width) cells.push('');
  const { isData, toRecord, ...found } = findHeader(all.slice(0, headerReach), names, opened.name, options);
  const rows = all.filter(isData);
  const types = found.columns.map((_, column) => typeOf(rows, column));

  function withNulls({ line, cells }: WorkbookRow) {
    return toRecord({ line, cells: cells.map((cell, i) => (cell === '' && types[i].kind !== 'text' ? null : cell)) });
  }
  function* batches() {
    for (let at = 0; at < rows.length; at += batchRows) yield rows.slice(at, at + batchRows).map(withNulls);
  }
  const columnTypes = Object.fromEntries(found.columns.map((column, i) => [column, types[i]]));
  return { ...found, columnTypes, batches: batches() };
}
