/** A user's text, which must not break a line or steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

/** Rows as aligned columns. The first is aligned to the left, and the others as `align` says. */
export function table(rows: string[][], align: 'left' | 'right' = 'right'): string {
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  const pad = (cell: string, column: number) =>
    column === 0 || align === 'left' ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(printable).map(pad).join('  ').trimEnd()).join('\n');
}
