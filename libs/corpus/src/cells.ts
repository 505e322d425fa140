// A cell is a JSON value, so that a job can store it. What JSON lacks is spelt out: dates and times as ISO 8601 text,
// and a number that a double cannot hold as an `ExactNumber`. A `ColumnType` tells a writer how to restore the type.

/** Keyed by column. */
export type TableRecord = Record<string, unknown>;

export interface ExactNumber {
  $number: string;
}

/** A workbook's cell that holds an error such as `#N/A`, or a formula with no result. It is stored as its text. */
export class CellError {
  constructor(
    readonly text: string,
    readonly address: string,
  ) {}

  toJSON(): string {
    return this.text;
  }
}

const jsonNumber = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
const numeral = new RegExp(`^${jsonNumber}$`);
const exactNumbers = new RegExp(String.raw`\{"\$number":"(${jsonNumber})"\}`, 'g');

export const isRecord = (value: unknown): value is TableRecord =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function isExactNumber(value: unknown): value is ExactNumber {
  if (!isRecord(value) || typeof value.$number !== 'string') return false;
  return numeral.test(value.$number) && Object.keys(value).length === 1;
}

/** A list or a record, as opposed to a single value. */
export const isNested = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !isExactNumber(value) && !(value instanceof CellError);

/** A double needs up to 17 digits, so only a numeral with more, a long integer or a huge one is kept as written. */
export function numberCell(text: string): number | ExactNumber {
  const value = Number(text);
  if (text.length < 16 && Number.isFinite(value)) return value;
  const fits = /^-?\d+$/.test(text)
    ? Number.isSafeInteger(value)
    : Number.isFinite(value) && text.replace(/^[-0.]+|\.|[eE].*/g, '').length <= 17;
  return fits || !numeral.test(text) ? value : { $number: text };
}

/** A record's own field: a row with no column `constructor` must not answer with that of `Object`. */
export const fieldOf = (record: object, column: string): unknown =>
  Object.hasOwn(record, column) ? (record as TableRecord)[column] : undefined;

export const jsonText = (value: unknown): string => JSON.stringify(value).replace(exactNumbers, '$1');

/** A value as one cell of a table. A list of single words, such as flags, is written with spaces between. */
export function cellText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value === null || value === undefined) return '';
  if (typeof value === 'number') return String(value);
  if (value instanceof CellError) return value.text;
  if (Array.isArray(value) && value.every((item) => typeof item === 'string' && /^\S+$/.test(item))) {
    return value.join(' ');
  }
  return jsonText(value);
}
