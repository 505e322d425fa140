import { InputError } from '#errors';
import { columnKey, findColumn, idColumns, textColumns, translationColumns } from '../columns.js';
import { isUnnamed, withoutNumber } from './header.js';
import type { Table } from './table.js';

/** A text that each row must have, and how its column is found. */
export interface Field {
  what: string;
  /** In order of preference. */
  names: readonly string[];
  /** The column that the user named. */
  chosen?: string;
  flag?: string;
  /** Whether the file's only other column serves when none has one of `names`. */
  acceptsOnly(column: string): boolean;
}

export function textField(chosen?: string): Field {
  return { what: 'text', names: textColumns, chosen, flag: '--text-column', acceptsOnly: () => true };
}

/** Beside a source only a known name will do: a second column may as well be a genre. */
export function pairedField(chosen?: string): Field {
  return { what: 'translation', names: translationColumns, chosen, acceptsOnly: () => false };
}

export function translationField(chosen?: string): Field {
  const acceptsOnly = (column: string) => findColumn([column], textColumns) === undefined;
  return { ...pairedField(chosen), names: [...translationColumns, 'text'], acceptsOnly };
}

const listed = (names: readonly string[]) => names.map((name) => JSON.stringify(name.slice(0, 60))).join(', ');
const isSentence = (column: string) => /[.!?。]$|^\S+ \S+ \S+ \S|\S-\S+-\S+ /.test(column);

function chosenColumn({ name, columns }: Table, wanted: string): string {
  const column = findColumn(columns, [wanted]);
  if (column !== undefined) return column;
  throw new InputError(`${name} has no column "${wanted}". Choose one of: ${listed(columns)}.`);
}

export function idColumn(table: Table, chosen?: string): string | undefined {
  return chosen === undefined ? findColumn(table.columns, idColumns) : chosenColumn(table, chosen);
}

/** The columns that could as well be the one found: those of the same name, and `text` beside `source`. */
function rivals(found: string, columns: string[]): string[] {
  // In many data sets `source` says where a text comes from.
  const keys = columnKey(found) === 'source' ? ['source', 'text'] : [columnKey(found)];
  return columns.filter((column) => column === found || keys.includes(columnKey(withoutNumber(column))));
}

export function fieldColumn(table: Table, field: Field, taken: (string | undefined)[]): string {
  if (field.chosen !== undefined) return chosenColumn(table, field.chosen);
  const { name, columns } = table;
  const free = columns.filter((column) => !taken.includes(column) && !isUnnamed(column));
  const advice = field.flag ? `Choose one with ${field.flag}.` : `Name just one of them "${field.names[0]}".`;
  const found = findColumn(free, field.names);
  if (found !== undefined) {
    const candidates = rivals(found, free);
    if (candidates.length === 1) return found;
    throw new InputError(
      `${name} has several columns that could hold the ${field.what}: ${listed(candidates)}. ${advice}`,
    );
  }
  if (free.length !== 1 || !field.acceptsOnly(free[0])) {
    throw new InputError(
      `${name} has no ${field.what} column (${field.names.join(', ')}) among ${listed(columns)}. ${advice}`,
    );
  }
  if (columns.length === 1 && isSentence(free[0])) {
    throw new InputError(
      `${name} seems to have no header: it starts with ${listed(free)}. Add a first row "${field.names.at(-1)}", or save it as .txt.`,
    );
  }
  return free[0];
}
