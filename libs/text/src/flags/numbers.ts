import { type Figure, figuresIn, isSameValue } from './figures.js';
import { spelledValues } from './number-words.js';

const scales: [factor: number, word: RegExp][] = [
  [1e12, /^\s?(?:trillion|Billion|兆)/],
  [1e9, /^[\s-]?(?:billion|bn\b|milliard|Mrd|mil millones)/i],
  [1e8, /^\s?多?[億亿]/],
  [1e7, /^\s?千[萬万]/],
  [1e6, /^[\s-]?(?:mill(?:io|[oó]n)|Mio|百[萬万])/i],
  [1e4, /^\s?多?[萬万]/],
  [1e3, /^\s?(?:thousand|tausend|千)/i],
];

/** What follows a figure that may be written as another, and how. */
const otherForms: [after: RegExp, convert: (value: number) => number][] = [
  [/^(?:[:.]\d\d)?\s?(?:[ap]\.?m\b|Uhr|h\b|[點点時时])|^:\d\d/i, (hour) => (hour + 12) % 24],
  [/^['’]?(?:s\b|er)|^\s?年代/, (decade) => decade % 100],
  [/^m\b/, (value) => value * 1e6],
  [/^k\b/i, (value) => value * 1e3],
];

/** Measures that a translator converts to metric ones, and rounds. The unit may stand after a range. */
const measures = Object.entries({
  'miles?|mph': (miles: number) => miles * 1.609,
  'yards?': (yards: number) => yards * 0.914,
  'f[eo]{2}t|ft': (feet: number) => feet * 0.305,
  'inch(?:es)?': (inches: number) => inches * 2.54,
  'pounds?|lbs?': (pounds: number) => pounds * 0.454,
  'degrees|°F': (degrees: number) => (degrees - 32) / 1.8,
}).map(([unit, convert]) => ({ after: new RegExp(String.raw`^(?:(?: to |-)[\d.]+)?[ -]?(?:${unit})\b`), convert }));

interface Reading {
  value: number;
  isRounded?: boolean;
}

/** The values that a figure may have in another language, given what follows it. */
function readingsOf(text: string, { value, end }: Figure): Reading[] {
  const after = text.slice(end, end + 20);
  const scaled = scales.filter(([, word]) => word.test(after)).map(([factor]) => ({ value: value * factor }));
  if (scaled.length > 0) return scaled;
  return [
    { value },
    ...otherForms.filter(([form]) => form.test(after)).map(([, convert]) => ({ value: convert(value) })),
    ...measures
      .filter((unit) => unit.after.test(after))
      .map(({ convert }) => ({ value: convert(value), isRounded: true })),
  ];
}

const agree = (a: Reading, b: Reading) =>
  a.isRounded === b.isRounded ? isSameValue(a.value, b.value) : Math.abs(a.value - b.value) <= 0.05 * a.value;

/** Writes alike what differs between languages only in form: digits, groups of thousands and the time of day. */
const plainFigures = (text: string) =>
  text
    .replace(/[０-９]/g, (digit) => digit.normalize('NFKC'))
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/[०-९০-৯]/g, (digit) => String((digit.charCodeAt(0) % 16) - 6))
    .replace(/(?<![\d.,])\d{1,3}(?: \d{3}(?!\d)){1,5}/g, (groups) => groups.replaceAll(' ', '\u00A0'))
    .replace(/(?<=\d)\.(?=\d\d\s?(?:[ap]\.?m\b|Uhr))/gi, ':')
    .replace(/(?<=\d):00\b/g, ' h');

/** The figures of `text` that `other` has in no form. A figure need not be repeated as often as it was. */
function missingFrom(other: string, text: string): number[] {
  const isNotIn = (known: Reading[]) => (figure: Figure) =>
    !readingsOf(text, figure).some((reading) => known.some((one) => agree(reading, one)));
  const missing = figuresIn(text).filter(isNotIn(figuresIn(other).flatMap((figure) => readingsOf(other, figure))));
  if (missing.length === 0) return [];
  return missing.filter(isNotIn(spelledValues(other).map((value) => ({ value })))).map(({ value }) => value);
}

/** The numbers that only one side of a pair has, whether the other has them in figures or in words. */
export function unmatchedNumbers(source: string, translation: string): number[] {
  if (!/\p{N}/u.test(source + translation)) return [];
  const [a, b] = [source, translation].map(plainFigures);
  return [...missingFrom(b, a), ...missingFrom(a, b)];
}
