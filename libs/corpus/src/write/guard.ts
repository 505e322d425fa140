const formulaStart = /^[=+\-@\t\r]/;
const plainNumber = /^[+-](?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][+-]?\d+)?$/;

/** Whether a spreadsheet would run this cell of CSV, unless an apostrophe comes first. */
export const needsGuard = (text: string): boolean => formulaStart.test(text) && !plainNumber.test(text);

/** A spreadsheet that is set to another separator would start a formula inside this cell, unless it is quoted. */
export const innerFormula = /[,;\t|] *[=+\-@]/;

/**
 * Text that a spreadsheet would rewrite as a number or a date: 007, +1, 1.10, 1E5, 3/4, or more digits than it keeps.
 * In quotes, LibreOffice can be told to leave it alone.
 */
export const rewritten = /^(?:-?0\d+|\+[\d.]+|-?\d*[.,]\d*0|\d{16,}|[\d.]+[eE][+-]?\d+|\d+(?:[-/:,]\d+)+)$/;

/** What a command's summary says of guarded cells, if there were any. */
export function guardNotice(count: number): string | undefined {
  if (count === 0) return undefined;
  return (
    `${count} ${count === 1 ? 'cell was' : 'cells were'} given a leading apostrophe, so that a spreadsheet runs no formula. ` +
    'JSON Lines, xlsx and Parquet hold the exact text.'
  );
}
