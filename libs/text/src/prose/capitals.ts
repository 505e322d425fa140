// Models are trained on sentence case, and take a text in capitals for a list of acronyms, which they copy.
import type { RoundTrips } from './readable.js';

const word = /\p{L}[\p{L}\p{M}\d]*/gu;
export const capitalise = (text: string): string => text.replace(/\p{L}/u, (letter) => letter.toUpperCase());

export const isInCapitals = (text: string): boolean => !/\p{Ll}/u.test(text) && /\p{Lu}{2}/u.test(text);

/** The ways in which a word in capitals may be written in running text, the likeliest first. */
export const casesOf = (capitals: string): string[] => {
  const lower = capitals.toLowerCase();
  return [lower, capitalise(lower), capitals];
};

/** A vocabulary has the usual spelling of a word in the fewest tokens, so it tells `London` and `BBC` from `house`. */
export function recase(text: string, trips: RoundTrips): string {
  return text.replace(word, (capitals) => {
    if (capitals === 'I' || /\d/.test(capitals)) return capitals;
    // Vocabularies have `A` and `He` whole, for the start of a sentence, and often not `a` and `he`.
    if (capitals.length <= 2) return capitals.toLowerCase();
    const tokensOf = (spelling: string) => trips.get(spelling)?.tokens ?? Infinity;
    return casesOf(capitals).reduce((best, other) => (tokensOf(other) < tokensOf(best) ? other : best));
  });
}
