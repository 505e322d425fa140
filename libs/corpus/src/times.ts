// Dates and times as ISO 8601 text, and as the counts of days or ticks in which files hold them.

const dayMilliseconds = 86_400_000;

/** The digits that a count of ticks has after the second. */
export const unitDigits = { MILLIS: 3, MICROS: 6, NANOS: 9 };

/** Undefined past the years that a `Date` can hold. */
function isoText(milliseconds: number): string | undefined {
  const date = new Date(milliseconds);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

export const dateText = (days: number): string | undefined => isoText(days * dayMilliseconds)?.split('T')[0];
export const parseDays = (text: string): number => Date.parse(`${text}T00:00Z`) / dayMilliseconds;

function splitTicks(ticks: bigint, digits: number) {
  const perSecond = 10n ** BigInt(digits);
  const rest = ((ticks % perSecond) + perSecond) % perSecond;
  const fraction = `.${String(rest).padStart(digits, '0')}`.replace(/\.?(000)*$/, '');
  return { seconds: Number((ticks - rest) / perSecond), fraction };
}

/** `2024-03-01T14:30:00.000250`, from ticks since 1970. */
export function timestampText(ticks: bigint, digits: number): string | undefined {
  const { seconds, fraction } = splitTicks(ticks, digits);
  return isoText(seconds * 1000)?.replace('.000Z', fraction);
}

/** `14:30:00`, from ticks since midnight. A duration's hours go past 23. */
export function timeText(ticks: bigint, digits: number): string | undefined {
  if (ticks < 0n) return undefined;
  const { seconds, fraction } = splitTicks(ticks, digits);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':') + fraction;
}

/** The inverse of `timestampText` and `timeText`. A date alone is its midnight. */
export function parseTicks(text: string, digits: number): bigint {
  const [whole, fraction = ''] = text.replace(/Z$/, '').split('.');
  const [date, time = '0:0:0'] = whole.includes('-') || whole.includes('T') ? whole.split('T') : ['1970-01-01', whole];
  const [hours, minutes, seconds] = time.split(':').map(Number);
  const total = parseDays(date) * 86_400 + hours * 3600 + minutes * 60 + seconds;
  return BigInt(total) * 10n ** BigInt(digits) + BigInt(fraction.padEnd(digits, '0'));
}

// Excel counts days from 1900, which it takes for a leap year. Its days before 1 March 1900 are therefore one off.
const excelEpochDays = 25_569;
const firstOfMarch1900 = 61;

/** The text of an Excel serial number. Undefined where Excel shows no date either. */
export function serialText(serial: number, kind: 'date' | 'time' | 'timestamp'): string | undefined {
  if (!(serial >= 0 && serial < 3e6)) return undefined;
  if (kind === 'time') return timeText(BigInt(Math.round(serial * dayMilliseconds)), 3);
  const days = serial - excelEpochDays + (serial < firstOfMarch1900 ? 1 : 0);
  return kind === 'date' ? dateText(days) : timestampText(BigInt(Math.round(days * dayMilliseconds)), 3);
}

const excelTime = /^\d{2,8}:[0-5]\d:[0-5]\d(\.\d{3})?$/;
const excelDate = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d{3})?)?$/;

/** Undefined for what Excel cannot hold: a zone, microseconds, a day before 1900, or any other text. */
export function parseSerial(text: string): number | undefined {
  if (excelTime.test(text)) return Number(parseTicks(text, 3)) / dayMilliseconds;
  if (!excelDate.test(text) || dateText(parseDays(text.slice(0, 10))) !== text.slice(0, 10)) return undefined;
  const serial = Number(parseTicks(text, 3)) / dayMilliseconds + excelEpochDays;
  if (serial < 2) return undefined;
  return serial < firstOfMarch1900 ? serial - 1 : serial;
}
