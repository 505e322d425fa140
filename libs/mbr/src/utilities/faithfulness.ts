import { numbersIn } from '#text';
import { agreement, agreementOfNumbers } from './numbers.js';

/** A translation may be this many times longer or shorter than its source at no cost. */
const PLAUSIBLE_RATIO = 2;

const gapsIn = (text: string): number => text.match(/<(?:big_)?gap>/g)?.length ?? 0;

/** Lengths are in UTF-8 bytes, which differ less between scripts than characters do. */
function lengthPlausibility(a: number, b: number): number {
  return a === b ? 1 : Math.min(1, (PLAUSIBLE_RATIO * Math.min(a, b)) / Math.max(a, b));
}

/** For each text, from 0 to 100: how well its numbers and its gaps agree with the source's, less for an odd length. */
export function faithfulness(source: string, texts: readonly string[]): number[] {
  const numbers = numbersIn(source);
  const gaps = gapsIn(source);
  const length = Buffer.byteLength(source);
  return texts.map((text) => {
    const ownGaps = gapsIn(text);
    const kept = (agreementOfNumbers(numbers, numbersIn(text)) + agreement(Math.min(gaps, ownGaps), gaps, ownGaps)) / 2;
    return 100 * kept * lengthPlausibility(length, Buffer.byteLength(text));
  });
}
