import { cellText } from '../cells.js';
import { findColumn } from '../columns.js';
import type { Input } from './input.js';
import { collect } from './rows.js';
import { openTable } from './table.js';

const nameColumns = ['Name', 'translation'];
const spellingColumns = ['Spellings_semicolon_separated', 'spellings', 'transliteration'];

/** The entries of a file with a row for each name or for each spelling. Undefined if it has other columns. */
export async function readOnomasticon(input: Input): Promise<{ name: string; spellings: string[] }[] | undefined> {
  const table = await openTable(input, [...nameColumns, ...spellingColumns]);
  const records = await collect(table);
  const [names, spellings] = [nameColumns, spellingColumns].map((columns) => findColumn(table.columns, columns));
  if (names === undefined || spellings === undefined) return undefined;
  return records.map((record) => ({
    name: cellText(record[names]),
    spellings: cellText(record[spellings]).split(';'),
  }));
}
