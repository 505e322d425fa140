import { InputError } from '#errors';
import { cellText } from '../cells.js';
import type { TableRecord } from './contents.js';
import { type Field, fieldColumn, idColumn, pairedField, textField, translationField } from './fields.js';
import type { Input } from './source.js';
import { openTable, type Table } from './table.js';

export interface RowOptions {
  textColumn?: string;
  idColumn?: string;
  /** Gives each row its other columns. */
  keepColumns?: boolean;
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
  /** The file's columns besides the id and the texts that were read. */
  otherColumns: string[];
  /** Can be read once. */
  batches: AsyncIterable<T[]>;
}

function textOf(value: unknown, column: string, row: number, name: string): string {
  if (typeof value === 'string') return value;
  if (value !== undefined && (value === null || typeof value !== 'object')) return cellText(value);
  const fault = value === undefined ? 'is missing' : 'is a list or an object';
  throw new InputError(`${name}, record ${row + 1}: "${column}" ${fault}. Give every record a text there.`);
}

async function openFields<T extends Identified>(
  input: Input,
  options: RowOptions,
  fields: Field[],
  build: (id: string, texts: string[]) => T,
): Promise<Rows<T>> {
  const named = [options.idColumn, ...fields.map((field) => field.chosen)].filter((name) => name !== undefined);
  const table = await openTable(input, named);
  const { name } = table;
  const read: string[] = [];
  let id: string | undefined;
  try {
    if (table.columns.length > 0) {
      id = idColumn(table, options.idColumn);
      for (const field of fields) read.push(fieldColumn(table, field, [id, ...read]));
    }
  } catch (error) {
    await table.close();
    throw error;
  }
  const otherColumns = table.columns.filter((column) => column !== id && !read.includes(column));

  let count = 0;
  function toRow(record: TableRecord): T {
    const position = count++;
    const texts = read.map((column) => textOf(record[column], column, position, name));
    const row = build(id === undefined ? String(position) : textOf(record[id], id, position, name), texts);
    if (options.keepColumns) {
      row.columns = Object.fromEntries(Object.entries(record).filter(([key]) => key !== id && !read.includes(key)));
    }
    return row;
  }
  async function* batches() {
    for await (const batch of table.batches) yield batch.map(toRow);
  }
  return { name, hasIds: id !== undefined, otherColumns, batches: batches(), close: table.close };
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
