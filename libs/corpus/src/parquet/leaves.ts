import { isUtf8 } from 'node:buffer';
import type { SchemaElement } from 'hyparquet';
import { cellText, numberCell } from '../cells.js';
import type { CellKind } from '../column-types.js';
import { dateText, parseDays, parseTicks, timestampText, timeText, unitDigits } from '../times.js';

/** How the values of one Parquet type become cells and come back. Neither function is given null. */
export interface LeafCodec {
  kind?: CellKind;
  toCell(this: void, value: never): unknown;
  fromCell(this: void, cell: never): unknown;
}

const same = (value: unknown) => value;
const integerCell = (value: bigint | number) => numberCell(String(value));

function integerOf(value: bigint | number | Uint8Array): bigint {
  if (!(value instanceof Uint8Array)) return BigInt(value);
  return BigInt.asIntN(8 * value.length, BigInt(`0x0${Buffer.from(value).toString('hex')}`));
}

function decimal(scale: number): LeafCodec {
  return {
    kind: 'number',
    toCell(value: bigint | number | Uint8Array) {
      const unscaled = integerOf(value);
      const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
      const text = scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits;
      const signed = unscaled < 0n ? `-${text}` : text;
      return String(Number(signed)) === signed ? numberCell(signed) : { $number: signed };
    },
    fromCell: (cell: unknown) => BigInt(cellText(cell).replace('.', '')),
  };
}

/** A count that no calendar reaches, such as DuckDB's `infinity`, stays a number. */
function clock(kind: 'time' | 'timestamp', digits: number, { type }: SchemaElement, zone = ''): LeafCodec {
  const textOf = kind === 'time' ? timeText : timestampText;
  return {
    kind,
    toCell: (ticks: bigint | number) => textOf(BigInt(ticks), digits)?.concat(zone) ?? integerCell(ticks),
    fromCell(cell: unknown) {
      const ticks = typeof cell === 'string' ? parseTicks(cell, digits) : BigInt(cellText(cell));
      return type === 'INT32' ? Number(ticks) : ticks;
    },
  };
}

const date: LeafCodec = {
  kind: 'date',
  toCell: (days: number) => dateText(days) ?? days,
  fromCell: (cell: string | number) => (typeof cell === 'string' ? parseDays(cell) : cell),
};

const base64Mark = 'base64:';

/** Older writers mark no column as text, so bytes that are UTF-8 are read as text. */
const binary: LeafCodec = {
  toCell(bytes: Uint8Array) {
    const buffer = Buffer.from(bytes);
    const text = isUtf8(buffer) && !buffer.includes(0) ? buffer.toString() : base64Mark;
    return text.startsWith(base64Mark) ? base64Mark + buffer.toString('base64') : text;
  },
  fromCell: (cell: string) =>
    new Uint8Array(
      cell.startsWith(base64Mark) ? Buffer.from(cell.slice(base64Mark.length), 'base64') : Buffer.from(cell),
    ),
};

/** The shortest decimal that is this float32, so that 0.07 is not shown as 0.07000000029802322. */
function shortestFloat(value: number): number {
  for (let digits = 6; digits < 10; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

/** JSON has no NaN or Infinity, so they are text. */
function float(shorten: (value: number) => unknown): LeafCodec {
  const toCell = (value: number) => (Number.isFinite(value) ? shorten(value) : String(value));
  return { kind: 'number', toCell, fromCell: Number };
}

export const isDecimal = (element: SchemaElement): boolean =>
  element.converted_type === 'DECIMAL' || element.logical_type?.type === 'DECIMAL';

/** Past any decimal type in use. It bounds the digits that a few bytes can claim. */
const maxScale = 1000;

/** A type has an older name, `converted_type`, a newer one, `logical_type`, or both. */
export function leafCodec(element: SchemaElement): LeafCodec {
  const { type, converted_type: converted, logical_type: logical } = element;
  const name = logical?.type ?? converted?.split('_')[0];
  const unit = logical && 'unit' in logical ? logical.unit : converted?.endsWith('MICROS') ? 'MICROS' : 'MILLIS';
  if (isDecimal(element)) {
    const scale = (logical?.type === 'DECIMAL' ? logical.scale : element.scale) ?? 0;
    if (!(scale >= 0 && scale <= maxScale)) throw new RangeError(`a decimal has the scale ${scale}`);
    return decimal(scale);
  }
  if (type === 'INT96') return clock('timestamp', unitDigits.NANOS, element);
  if (name === 'DATE') return date;
  if (name === 'TIME') return clock('time', unitDigits[unit], element);
  if (name === 'TIMESTAMP') {
    const isLocal = logical?.type === 'TIMESTAMP' && !logical.isAdjustedToUTC;
    return clock('timestamp', unitDigits[unit], element, isLocal ? '' : 'Z');
  }
  if (type === 'INT64') return { kind: 'integer', toCell: integerCell, fromCell: (cell) => BigInt(cellText(cell)) };
  if (type === 'FLOAT') return float(shortestFloat);
  if (type === 'DOUBLE' || name === 'FLOAT16') return float(same);
  const isDecoded = /^(STRING|UTF8|UUID|GEOMETRY|GEOGRAPHY)$/.test(name ?? '') || converted === 'JSON';
  return type?.endsWith('BYTE_ARRAY') && !isDecoded ? binary : { toCell: same, fromCell: same };
}
