// ATF, the notation of CDLI and ORACC, where it differs from the challenge's.
import { inOrder, replace, spell, when } from '../rewrite.js';

export const logograms = /_[^_]{1,200}_/g;

/** What each numeral sign counts. */
const ranks: Record<string, number> = { disz: 1, asz: 1, u: 10, gesz2: 60, "gesz'u": 600, szar2: 3600 };
const numeral = String.raw`(?<!\d)(\d{1,4})(\/\d{1,2})?\((${Object.keys(ranks).join('|')})(?:@[a-z])?\)`;

/** Numerals add up for as long as their signs fall in rank. A fraction follows its whole number. */
const numerals = replace(new RegExp(`${numeral}(?: ${numeral})*`, 'g'), (run) => {
  const numbers: (number | string)[] = [];
  let previous = 0;
  for (const [, count, denominator, sign] of run.matchAll(new RegExp(numeral, 'g'))) {
    const value = Number(count) * ranks[sign];
    if (denominator) numbers.push(count + denominator);
    else numbers.push(ranks[sign] < previous ? Number(numbers.pop()) + value : value);
    previous = denominator ? 0 : ranks[sign];
  }
  return numbers.join(' ');
});

/** Signs that the two conventions read differently. */
const readings: Record<string, string> = {
  kiszib3: 'kiszib',
  iti: 'itu',
  uruda: 'urudu',
  sig17: 'gi',
  szunigin: 'szu.nigin2',
};

/** Akkadian words that editors enclose along with the logograms around them. */
const syllabic = /(\{(?:d|ki|m|f)\}|(?<![\p{L}-])(?:ma-na|me-at|li-im)(?!\p{L}))/u;

const writeLogograms = (enclosed: string) =>
  enclosed
    .slice(1, -1)
    .split(syllabic)
    .map((part, i) =>
      i % 2
        ? part
        : part
            .replace(/[a-z]+\d*/g, (sign) => (Object.hasOwn(readings, sign) ? readings[sign] : sign))
            .replace(/-(?=\p{L})/gu, '.')
            .toUpperCase(),
    )
    .join('');

export const readAtf = when(
  /[#*_({]|[hH],/,
  inOrder(
    // Damaged and collated signs
    replace(/(?<=\S)[#*]+/g, ''),
    spell({ 'h,': 'h', 'H,': 'H' }),
    numerals,
    replace(/\{disz\}/g, '{m}'),
    replace(/\{tug2\}/g, '{TUG2}'),
    replace(logograms, writeLogograms),
  ),
);
