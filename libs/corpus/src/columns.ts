import type { ColumnTypes } from './column-types.js';
import { limits } from './limits.js';

export const idColumns = ['id', 'oare_id'];
export const textColumns = ['transliteration', 'source', 'text'];
export const translationColumns = ['translation', 'target', 'reference'];

/** What is left of a header when case, spaces and punctuation between its words are set aside. */
export function columnKey(name: string): string {
  // Normalising takes quadratic time in a run of combining marks.
  if (name.length > limits.nameLength) return name;
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\-\u200B]+/g, '');
}

/** The column that has the first of `names` to be present, however its header is cased or spaced. */
export function findColumn(columns: readonly string[], names: readonly string[]): string | undefined {
  for (const name of names) {
    const found = columns.includes(name) ? name : columns.find((column) => columnKey(column) === columnKey(name));
    if (found !== undefined) return found;
  }
  return undefined;
}

/**
 * Carries an input's other columns into an output, after its own. One whose name the output already uses, such as
 * a human `translation`, is kept as `input_translation`.
 */
export function keepColumns(own: readonly string[], others: readonly string[], types: ColumnTypes = {}) {
  const taken = new Set([...own, ...others].map(columnKey));
  const renamed = new Map<string, string>();
  function nameOf(column: string): string {
    let name = renamed.get(column);
    if (name === undefined) {
      name = column;
      if (findColumn(own, [column]) !== undefined) while (taken.has(columnKey(name))) name = `input_${name}`;
      taken.add(columnKey(name));
      renamed.set(column, name);
    }
    return name;
  }
  return {
    columns: [...own, ...others.map(nameOf)],
    /** By the output's names, as a `Layout` takes them. */
    types: Object.fromEntries(
      others.flatMap((column) => (Object.hasOwn(types, column) ? [[nameOf(column), types[column]]] : [])),
    ),
    add<T extends object>(record: T, values?: Record<string, unknown>): T {
      if (!values) return record;
      return { ...record, ...Object.fromEntries(Object.entries(values).map(([key, value]) => [nameOf(key), value])) };
    },
  };
}
