import { InputError } from '#errors';
import { columnKey, findColumn, idColumns, textColumns, translationColumns } from '../columns.js';
import { isUnnamed, noHeaderAdvice, withoutNumber } from './header.js';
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

const maxListed = 30;

function listed(names: readonly string[]): string {
  const shown = names.slice(0, maxListed).map((name) => JSON.stringify(name.slice(0, 60)));
  return shown.join(', ') + (names.length > maxListed ? ` and ${names.length - maxListed} more` : '');
}

/** What a user can choose from: a column of records stands as its fields. */
function choicesOf({ columns, nestedColumns }: Table): string[] {
  const outer = new Set(nestedColumns.map((name) => name.split('.')[0]));
  return [...columns.filter((column) => !outer.has(column)), ...nestedColumns];
}

const headerAdvice = ({ isHeaderInDoubt }: Table) => (isHeaderInDoubt ? ` ${noHeaderAdvice}` : '');

function chosenColumn(table: Table, wanted: string): string {
  const { name, columns, nestedColumns } = table;
  const column = findColumn([...columns, ...nestedColumns], [wanted]);
  if (column !== undefined) return column;
  // The items of a list, as in `turns.0.text`, are not among the nested columns.
  if (columns.some((outer) => wanted.startsWith(`${outer}.`)) && /\.\d+(\.|$)/.test(wanted)) return wanted;
  throw new InputError(
    `${name} has no column "${wanted}". Choose one of: ${listed(choicesOf(table))}.${headerAdvice(table)}`,
  );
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
      `${name} has no ${field.what} column (${field.names.join(', ')}) among ${listed(choicesOf(table))}. ${advice}${headerAdvice(table)}`,
    );
  }
  if (table.isHeaderInDoubt) {
    const cure = field.flag ? `give ${field.flag} ${listed(free)}` : `change it to "${field.names[0]}"`;
    throw new InputError(`${name} starts with ${listed(free)}. If that is its header, ${cure}. ${noHeaderAdvice}`);
  }
  return free[0];
}
