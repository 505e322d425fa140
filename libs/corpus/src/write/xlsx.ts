import writeWorkbook, { type Cell } from 'write-excel-file/node';
import { InputError } from '#errors';
import { cellText } from '../cells.js';
import { type Batches, fieldOf } from './records.js';

// Excel's own limits.
const maxRows = 1_048_576;
const maxCellLength = 32_767;

// XML cannot hold control characters. A workbook spells them `_x000B_`, and so must guard text that looks like that.
const unwritable = /(?![\t\n])[\p{Cc}\p{Noncharacter_Code_Point}]|_(?=x[\dA-Fa-f]{4}_)/gu;
const escape = (character: string) =>
  character.replace(/[^]/g, (unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`);

/** A cell typed as text is never run as a formula, so nothing needs neutralising. */
function toCell(value: unknown, row: number): Cell {
  if (typeof value === 'number') return value;
  const text = cellText(value);
  if (text.length > maxCellLength) {
    throw new InputError(`Row ${row} has a text over Excel's ${maxCellLength} characters. Write CSV or JSON Lines.`);
  }
  return { type: String, value: text.replace(unwritable, escape) };
}

export async function encodeXlsx(batches: Batches, columns: readonly string[]): Promise<Buffer> {
  const rows = [columns.map((column) => toCell(column, 0))];
  for await (const batch of batches) {
    if (rows.length + batch.length > maxRows) {
      throw new InputError(`An xlsx sheet holds at most ${maxRows} rows. Write CSV, JSON Lines or Parquet.`);
    }
    for (const record of batch) rows.push(columns.map((column) => toCell(fieldOf(record, column), rows.length)));
  }
  return writeWorkbook(rows).toBuffer();
}
