import { InputError } from '#errors';
import { columnKey, findColumn, idColumns } from '../columns.js';
import { peek, recordsIn } from './peek.js';
import type { Contents, TableRecord } from './contents.js';

/** A row of a sheet that is not blank. */
export interface SheetRow {
  /** Where it starts in the file, from 1. */
  line: number;
  cells: string[];
}

/** How many rows are searched for the header. */
export const headerReach = 30;

export function countNamed(cells: readonly string[], names: readonly string[]): number {
  const keys = new Set(names.map(columnKey));
  return cells.filter((cell) => keys.has(columnKey(cell))).length;
}

const extent = ({ cells }: SheetRow) => cells.findLastIndex((cell) => cell.trim() !== '') + 1;

/** The header is the first row that names a known column, if what is above it can only be a title. */
function headerIndex(rows: SheetRow[], names: readonly string[], name: string): number {
  const index = rows.slice(0, headerReach).findIndex(({ cells }) => countNamed(cells, names) > 0);
  if (index <= 0) return 0;
  const row = rows[index];
  const isWidest = rows.slice(0, index).every((above) => extent(above) < extent(row));
  const isUnmistakable = countNamed(row.cells, names) > 1 && findColumn(row.cells, idColumns) !== undefined;
  if (isWidest || isUnmistakable) return index;
  if (index > 3) return 0;
  if (row.line > rows[index - 1].line + 1) return index;
  throw new InputError(
    `${name}: the header could be line ${rows[0].line} or line ${row.line}. ` +
      'Put a blank line under a title, or name a column of the first line with --text-column.',
  );
}

/** A column with no name is called by its place, and one with a repeated name is numbered, so that none is lost. */
function columnNames(cells: string[]): string[] {
  const taken = new Set<string>();
  return cells.map((cell, i) => {
    const base = cell.trim() || `(column ${i + 1})`;
    let name = base;
    for (let n = 2; taken.has(name); n++) name = `${base} (${n})`;
    taken.add(name);
    return name;
  });
}

export const isUnnamed = (column: string): boolean => /^\(column \d+\)$/.test(column);
export const withoutNumber = (column: string): string => column.replace(/ \(\d+\)$/, '');

/** Finds a sheet's header, and keys the rows below it. A short row lacks its last fields. */
export async function keyByHeader(
  sheet: AsyncIterable<SheetRow[]> | Iterable<SheetRow[]>,
  names: readonly string[],
  name: string,
): Promise<Contents> {
  const { head, all } = await peek(sheet, recordsIn(headerReach));
  const rows = head.flat();
  const header: SheetRow | undefined = rows[headerIndex(rows, names, name)];
  if (header?.cells.some((cell) => cell.includes('\r'))) {
    throw new InputError(`${name} mixes CR with other line ends. Save it again with LF or CRLF.`);
  }
  const columns = columnNames(header?.cells ?? []);

  function toRecord({ line, cells }: SheetRow): TableRecord {
    if (cells.length > columns.length && extent({ line, cells }) > columns.length) {
      throw new InputError(
        `${name}, line ${line}: ${cells.length} cells, but the header has ${columns.length}. ` +
          'Put quotes round a text that holds the separator, or name the extra column.',
      );
    }
    const record: TableRecord = {};
    for (let i = 0; i < columns.length && i < cells.length; i++) record[columns[i]] = cells[i];
    return record;
  }
  // Files that were concatenated have their header again.
  const isHeader = ({ cells }: SheetRow) =>
    cells.length > 1 &&
    cells.length === columns.length &&
    cells.every((cell, i) => cell.trim() === header?.cells[i].trim());
  async function* batches() {
    for await (const batch of all) {
      yield batch.filter((row) => row.line > (header?.line ?? 0) && !isHeader(row)).map(toRecord);
    }
  }
  return { columns, batches: batches() };
}
