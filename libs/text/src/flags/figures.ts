import type { Span } from '../prose/spans.js';

/** ½, or 1/2 where it is not part of a date or a longer number. */
const fraction = String.raw`[¼-¾⅐-⅞]|(?<![\d/])[1-9][/⁄][1-9]\d?(?![\d/])`;
/** 1,000 and 1.000 are both a thousand, since the two sides of a pair differ in language. */
const grouped = String.raw`[1-9]\d{0,2}(?:[.,\xa0\u202f]\d{3})+(?!\d)`;
/** Digits straight after a Latin letter are a sign's index (SIG5, il5) or part of a name. */
const notInWord = String.raw`(?<![\p{Script=Latin}\p{M}\d])`;
const number = new RegExp(String.raw`(${fraction})|${notInWord}(${grouped}|\d+)(?:[.,](\d+)| ?(${fraction}))?`, 'gu');

export interface Figure extends Span {
  value: number;
}

/** Two spellings of a fraction, such as 0.333 and ⅓, differ by a little. */
export const isSameValue = (a: number, b: number): boolean => a === b || Math.abs(a - b) <= 0.002;

function valueOfFraction(text: string): number {
  const [numerator, denominator] = text.normalize('NFKC').split(/[/⁄]/);
  return Number(numerator) / Number(denominator);
}

/** The numbers written in figures, in order. */
export function figuresIn(text: string): Figure[] {
  return Array.from(text.matchAll(number), (match) => {
    const [written, bare, whole = '0', decimals = '0', part = bare] = match;
    const value = Number(`${whole.replace(/\D/g, '')}.${decimals}`) + (part ? valueOfFraction(part) : 0);
    return { value, start: match.index, end: match.index + written.length };
  });
}

/** The values of the numbers written in figures, ascending. */
export const numbersIn = (text: string): number[] =>
  figuresIn(text)
    .map(({ value }) => value)
    .sort((a, b) => a - b);
