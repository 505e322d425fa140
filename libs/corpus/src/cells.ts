// A spreadsheet runs a cell that starts with one of these characters. Apostrophes before it are part of the pattern,
// so that a text which already looks neutralised gains one more and still reads back as it was.
const formula = /^'*[=+\-@\t\r]/;

export function neutralise(text: string): string {
  return formula.test(text) ? `'${text}` : text;
}

export function restore(cell: string): string {
  return cell.startsWith("'") && formula.test(cell) ? cell.slice(1) : cell;
}

/** A value as one cell of a table. A list of single words, such as flags, is written with spaces between. */
export function cellText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value === null || value === undefined) return '';
  if (typeof value === 'number') return String(value);
  if (value instanceof Date) return value.toISOString().replace('T00:00:00.000Z', '');
  if (Array.isArray(value) && value.every((item) => typeof item === 'string' && /^\S+$/.test(item))) {
    return value.join(' ');
  }
  return JSON.stringify(value);
}
