import { InputError, LimitError } from '#errors';
import { CellError, cellText, isNested, type TableRecord } from '../cells.js';
import type { ColumnTypes } from '../column-types.js';
import { limits } from '../limits.js';
import type { ReadOptions } from './contents.js';
import { type Field, fieldColumn, idColumn, pairedField, textField, translationField } from './fields.js';
import { valueAt } from './nested.js';
import { peek } from './peek.js';
import type { Input } from './input.js';
import { openTable, type Table } from './table.js';

export interface RowOptions extends ReadOptions {
  textColumn?: string;
  idColumn?: string;
  /** Gives each row its other columns. */
  keepColumns?: boolean;
  /** Accepts a file with no rows, which is otherwise refused. */
  allowEmpty?: boolean;
}

interface Identified {
  /** As typed in the file, or the row's number from 0 when it has no id column. */
  id: string;
  /** The other columns, with `keepColumns`. */
  columns?: TableRecord;
}
export interface Row extends Identified {
  text: string;
}
export interface Translation extends Identified {
  translation: string;
}
export interface Pair extends Translation {
  source: string;
}

export interface Rows<T> extends Pick<Table, 'name' | 'close'> {
  hasIds: boolean;
  /** The columns that were chosen or found. */
  idColumn?: string;
  textColumn?: string;
  /** The file's columns besides the id and the texts that were read. */
  otherColumns: string[];
  /** The types of `otherColumns`, where the format has them. */
  columnTypes: ColumnTypes;
  /** Can be read once. */
  batches: AsyncIterable<T[]>;
}

function textOf(record: TableRecord, column: string, position: number, { name, nestedColumns }: Table): string {
  const value = valueAt(record, column);
  if (typeof value === 'string') return value;
  if (value instanceof CellError) {
    throw new InputError(
      `${name}, cell ${value.address}: ${value.text} is a formula's error or a formula with no result, and no text. ` +
        'Excel takes a text that starts with =, + or - for a formula: type an apostrophe before it, and save again.',
    );
  }
  if (value !== undefined && !isNested(value)) return cellText(value);
  const inner = nestedColumns.find((nested) => nested.startsWith(`${column}.`));
  const fault = value === undefined ? 'is missing' : 'is a list or an object';
  const cure = inner ? `Choose a field of it, as in --text-column ${inner}` : 'Give every record a text there';
  throw new InputError(`${name}, record ${position + 1}: "${column}" ${fault}. ${cure}.`);
}

function idOf(record: TableRecord, column: string | undefined, position: number, table: Table): string {
  const id = column === undefined ? String(position) : textOf(record, column, position, table);
  if (id.length <= limits.idLength) return id;
  throw new LimitError(
    `${table.name}, record ${position + 1}: the id is over ${limits.idLength} characters. Shorten it, or choose another --id-column.`,
  );
}

type Build<T> = (id: string, texts: string[]) => T;

async function rowsOf<T extends Identified>(table: Table, options: RowOptions, fields: Field[], build: Build<T>) {
  const { name, columns, columnTypes = {}, close } = table;
  const read: string[] = [];
  const id = columns.length > 0 ? idColumn(table, options.idColumn) : undefined;
  if (columns.length > 0) for (const field of fields) read.push(fieldColumn(table, field, [id, ...read]));
  const isOther = (column: string) => column !== id && !read.includes(column);
  const { head, all } = await peek(table.batches, 1);
  if (columns.length === 0 && head.length > 0)
    throw new InputError(`${name} has records with no fields. Give each a "text".`);
  if (head.length === 0 && !options.allowEmpty) {
    throw new InputError(`${name} has no rows. Check that it is the right file, and that it was saved whole.`);
  }

  let count = 0;
  function toRow(record: TableRecord): T {
    const position = count++;
    const texts = read.map((column) => textOf(record, column, position, table));
    const row = build(idOf(record, id, position, table), texts);
    if (options.keepColumns) row.columns = Object.fromEntries(Object.entries(record).filter(([key]) => isOther(key)));
    return row;
  }
  async function* batches() {
    try {
      for await (const batch of all) yield batch.map(toRow);
    } finally {
      await close();
    }
  }
  return {
    name,
    hasIds: id !== undefined,
    idColumn: id,
    textColumn: read.at(-1),
    otherColumns: columns.filter(isOther),
    columnTypes: Object.fromEntries(Object.entries(columnTypes).filter(([column]) => isOther(column))),
    batches: batches(),
    close,
  };
}

async function openFields<T extends Identified>(input: Input, options: RowOptions, fields: Field[], build: Build<T>) {
  const named = [options.idColumn, ...fields.map((field) => field.chosen)].filter((name) => name !== undefined);
  const [{ chosen, names }] = fields;
  const table = await openTable(input, named, { ...options, sheetColumns: chosen === undefined ? names : [chosen] });
  try {
    return await rowsOf(table, options, fields, build);
  } catch (error) {
    await table.close();
    throw error;
  }
}

/** The texts of a file. */
export function openRows(input: Input, options: RowOptions = {}): Promise<Rows<Row>> {
  return openFields(input, options, [textField(options.textColumn)], (id, [text]) => ({ id, text }));
}

/** Sources with their translations. */
export function openPairs(
  input: Input,
  options: RowOptions & { translationColumn?: string } = {},
): Promise<Rows<Pair>> {
  const fields = [pairedField(options.translationColumn), textField(options.textColumn)];
  return openFields(input, options, fields, (id, [translation, source]) => ({ id, source, translation }));
}

/** The translations of an output or a reference file; `text`, as in a text file, serves when there is no other. */
export function openTranslations(
  input: Input,
  options: Omit<RowOptions, 'textColumn'> & { translationColumn?: string } = {},
): Promise<Rows<Translation>> {
  const field = translationField(options.translationColumn);
  return openFields(input, options, [field], (id, [translation]) => ({ id, translation }));
}

/** Every row at once, for work that needs them all in memory. */
export async function collect<T>({ batches }: { batches: AsyncIterable<T[]> }): Promise<T[]> {
  const all: T[][] = [];
  for await (const batch of batches) all.push(batch);
  return all.flat();
}
