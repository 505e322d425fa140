import { InputError, LimitError } from '#errors';
import { cellText, type TableRecord } from '../cells.js';
import { columnKey } from '../columns.js';
import { limits, tooWide } from '../limits.js';
import type { Contents, ReadOptions } from './contents.js';
import { peek } from './peek.js';

/** A row of a sheet that is not blank. */
export interface SheetRow {
  /** Where it starts in the file, from 1. */
  line: number;
  cells: unknown[];
}

/** How many rows are searched for the header. */
export const headerReach = 30;

export const noHeaderAdvice = 'If the first row is data and no header, give --no-header.';

export function countNamed(cells: readonly unknown[], names: readonly string[]): number {
  const keys = new Set(names.map(columnKey));
  return cells.filter((cell) => typeof cell === 'string' && cell !== '' && keys.has(columnKey(cell))).length;
}

const nameIn = (cell: unknown) => cellText(cell).trim();
const isFilled = (cell: unknown) => nameIn(cell) !== '';
const extent = (cells: unknown[]) => cells.findLastIndex(isFilled) + 1;

/**
 * The first row that names a known column, if what is above it can only be a title. One such word alone does not
 * make a header, since a row of data may well have the cell "text".
 */
function knownHeader(rows: SheetRow[], names: readonly string[]): SheetRow | undefined {
  const index = rows.findIndex(({ cells }) => countNamed(cells, names) > 0);
  const row: SheetRow | undefined = rows[index];
  if (index <= 0 || countNamed(row.cells, names) > 1) return row;
  const filled = ({ cells }: SheetRow) => cells.filter(isFilled).length;
  const isSetApart = row.line > rows[index - 1].line + 1;
  const isTitle = (above: SheetRow) => filled(above) < filled(row) && (filled(above) === 1 || isSetApart);
  return rows.slice(0, index).every(isTitle) ? row : undefined;
}

/** A column with no name is called by its place, and one with a repeated name is numbered, so that none is lost. */
function columnNames(cells: unknown[], where: string): string[] {
  // An object cannot be given a field of this name by assignment.
  const taken = new Set(['__proto__']);
  const lastNumber = new Map<string, number>();
  return Array.from(cells, (cell, i) => {
    const base = nameIn(cell) || `(column ${i + 1})`;
    if (base.includes('\r'))
      throw new InputError(`${where} mixes CR with other line ends. Save it again with LF or CRLF.`);
    if (base.length > limits.nameLength) {
      throw new LimitError(`${where}: a column's name is over ${limits.nameLength} characters. ${noHeaderAdvice}`);
    }
    let name = base;
    let number = lastNumber.get(base) ?? 1;
    while (taken.has(name)) name = `${base} (${++number})`;
    lastNumber.set(base, number);
    taken.add(name);
    return name;
  });
}

export const isUnnamed = (column: string): boolean => /^\(column \d+\)$/.test(column);
export const withoutNumber = (column: string): string => column.replace(/ \(\d+\)$/, '');

export interface Header extends Pick<Contents, 'columns' | 'isHeaderInDoubt'> {
  /** False for the header, a title above it, and a copy of it, as files that were concatenated have. */
  isData(this: void, row: SheetRow): boolean;
  /** A short row lacks its last fields. */
  toRecord(this: void, row: SheetRow): TableRecord;
}

/** Finds a sheet's header among its first rows. `names` are columns that it may have. */
export function findHeader(head: SheetRow[], names: readonly string[], name: string, options: ReadOptions): Header {
  const known = options.header === false ? undefined : knownHeader(head, names);
  const header = options.header === false ? undefined : (known ?? head.at(0));
  const { line = 1, cells: first = [] } = header ?? head.at(0) ?? {};
  const where = `${name}, line ${line}`;
  if (extent(first) > limits.columns) throw tooWide(where);
  const cells = first.length > limits.columns ? first.slice(0, extent(first)) : first;
  const columns = header ? columnNames(cells, where) : Array.from(cells, (_, i) => String(i + 1));

  const spelt = Array.from(cells, nameIn);
  const isCopy = (row: SheetRow) =>
    spelt.length > 1 && row.cells.length === spelt.length && spelt.every((cell, i) => cell === nameIn(row.cells[i]));
  return {
    columns,
    isHeaderInDoubt: header !== undefined && known === undefined,
    isData: (row) => header === undefined || (row.line > line && !isCopy(row)),
    toRecord(row) {
      if (row.cells.length > columns.length && extent(row.cells) > columns.length) {
        throw new InputError(
          `${name}, line ${row.line}: ${row.cells.length} cells, but the ${header ? 'header' : 'first row'} has ${columns.length}. ` +
            'Put quotes round a text that holds the separator, name the extra column, or delete a title above the header.',
        );
      }
      const record: TableRecord = {};
      for (let i = 0; i < columns.length && i < row.cells.length; i++) record[columns[i]] = row.cells[i];
      return record;
    },
  };
}

/** Keys the rows of a sheet by its header. */
export async function keyByHeader(
  sheet: AsyncIterable<SheetRow[]>,
  names: readonly string[],
  name: string,
  options: ReadOptions,
): Promise<Contents> {
  const { head, all } = await peek(sheet, headerReach);
  const { isData, toRecord, ...found } = findHeader(head, names, name, options);
  async function* batches() {
    for await (const batch of all) yield batch.filter(isData).map(toRecord);
  }
  return { ...found, batches: batches() };
}
