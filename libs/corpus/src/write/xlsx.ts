import writeWorkbook, { type Cell } from 'write-excel-file/node';
import { InputError } from '#errors';
import { cellText, fieldOf, isExactNumber } from '../cells.js';
import type { CellKind, ColumnType } from '../column-types.js';
import { parseSerial } from '../times.js';
import type { Batches, Layout } from './layout.js';

// Excel's own limits.
const maxRows = 1_048_576;
const maxCellLength = 32_767;
const maxDigits = 15;

const dateFormats: Partial<Record<CellKind, string>> = {
  date: 'yyyy-mm-dd',
  time: 'hh:mm:ss',
  timestamp: 'yyyy-mm-dd hh:mm:ss',
};

// XML cannot hold control characters. A workbook spells them `_x000B_`, and so must guard text that looks like that.
// write-excel-file is pinned because later releases drop such characters, and turn these spellings into plain text.
const unwritable = /(?![\t\n])[\p{Cc}\p{Noncharacter_Code_Point}]|_(?=x[\dA-Fa-f]{4}_)/gu;
const escape = (character: string) =>
  character.replace(/[^]/g, (unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`);

/** A number that Excel would round is written as text. */
function numberOf(value: unknown): number | undefined {
  if (typeof value === 'number')
    return Number.isSafeInteger(value) && Math.abs(value) >= 10 ** maxDigits ? undefined : value;
  const digits = isExactNumber(value) ? value.$number.replace(/^[-0.]+|\./g, '') : undefined;
  return digits !== undefined && digits.length <= maxDigits && !/e/i.test(digits) ? Number(cellText(value)) : undefined;
}

/** A cell typed as text is never run as a formula, so nothing needs a guard. */
function toCell(
  value: unknown,
  row: number,
  { kind = 'text', numberFormat, dateFormat = dateFormats[kind] }: ColumnType = {},
): Cell {
  if (typeof value === 'boolean') return value;
  const number = numberOf(value);
  if (number !== undefined) return { type: Number, value: number, format: numberFormat };
  const text = cellText(value);
  const serial = dateFormat === undefined ? undefined : parseSerial(text);
  if (serial !== undefined) return { type: Number, value: serial, format: dateFormat };
  if (text.length > maxCellLength) {
    throw new InputError(`Row ${row} has a text over Excel's ${maxCellLength} characters. Write CSV or JSON Lines.`);
  }
  return { type: String, value: text.replace(unwritable, escape) };
}

export async function encodeXlsx(batches: Batches, { columns, types }: Layout): Promise<Buffer> {
  const rows = [columns.map((column) => toCell(column, 0))];
  for await (const batch of batches) {
    if (rows.length + batch.length > maxRows) {
      throw new InputError(`An xlsx sheet holds at most ${maxRows} rows. Write CSV, JSON Lines or Parquet.`);
    }
    for (const record of batch) {
      rows.push(columns.map((column) => toCell(fieldOf(record, column), rows.length, types?.[column])));
    }
  }
  return writeWorkbook(rows).toBuffer();
}
