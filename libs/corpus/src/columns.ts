export const idColumns = ['id', 'oare_id'];
export const textColumns = ['transliteration', 'source', 'text'];
export const translationColumns = ['translation', 'target', 'reference'];

/** What is left of a header when case, spaces and punctuation between its words are set aside. */
export function columnKey(name: string): string {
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
