import { isSameValue, numbersIn } from '#text';

/** Dice's coefficient of two collections of these sizes: 1 when both are empty. */
export function agreement(shared: number, a: number, b: number): number {
  return a + b === 0 ? 1 : (2 * shared) / (a + b);
}

export function agreementOfNumbers(a: number[], b: number[]): number {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const equal = isSameValue(a[i], b[j]);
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
