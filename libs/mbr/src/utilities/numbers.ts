/** Two spellings of a fraction, such as 0.333 and ⅓, are this close. */
const TOLERANCE = 0.002;

/** ½, or 1/2 where it is not part of a date or a longer number. */
const FRACTION = String.raw`[¼-¾⅐-⅞]|(?<![\d/])[1-9][/⁄][1-9]\d?(?![\d/])`;
/** 1,000 and 1.000 are both a thousand, since the two sides of a pair differ in language. */
const GROUPED = String.raw`[1-9]\d{0,2}(?:[.,\xa0\u202f]\d{3})+(?!\d)`;
/** Digits straight after a Latin letter are a sign's index (SIG5, il5) or part of a name. */
const START = String.raw`(?<![\p{Script=Latin}\p{M}\d])`;
const NUMBER = new RegExp(String.raw`(${FRACTION})|${START}(${GROUPED}|\d+)(?:[.,](\d+)| ?(${FRACTION}))?`, 'gu');

function valueOfFraction(fraction: string): number {
  const [numerator, denominator] = fraction.normalize('NFKC').split(/[/⁄]/);
  return Number(numerator) / Number(denominator);
}

/** The values of the numbers written in figures, ascending. */
export function numbersIn(text: string): number[] {
  const values = Array.from(text.matchAll(NUMBER), ([, bare, whole = '0', decimals = '0', fraction = bare]) => {
    return Number(`${whole.replace(/\D/g, '')}.${decimals}`) + (fraction ? valueOfFraction(fraction) : 0);
  });
  return values.sort((a, b) => a - b);
}

/** Dice's coefficient of two collections of these sizes: 1 when both are empty. */
export function agreement(shared: number, a: number, b: number): number {
  return a + b === 0 ? 1 : (2 * shared) / (a + b);
}

export function agreementOfNumbers(a: number[], b: number[]): number {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const equal = a[i] === b[j] || Math.abs(a[i] - b[j]) <= TOLERANCE;
    const lower = a[i] < b[j];
    if (equal) shared++;
    if (equal || lower) i++;
    if (equal || !lower) j++;
  }
  return agreement(shared, a.length, b.length);
}

/**
 * The share, from 0 to 1, of numbers that a source and its translation have in common. A missing number and an
 * invented one both lower it, and it is 1 when neither has any.
 */
export function numberAgreement(source: string, translation: string): number {
  return agreementOfNumbers(numbersIn(source), numbersIn(translation));
}
