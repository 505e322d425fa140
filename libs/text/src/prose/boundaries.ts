import type { Boundary } from '../cut.js';
import { openers, sentenceStarts } from './sentences.js';

/** Rough log-odds that a sentence ends after each of these. The first that fits counts. */
const gains: [before: RegExp, after: RegExp, gain: number][] = [
  // An initial, or `s.` for "son of"
  [/(?:^|\s)\p{L}\.\s+$/u, /^/, -6],
  [/(?:[.!?]["'”’)]*\s+|\n\s*)$/, /^["'“‘(]*(?:[\p{Lu}\p{N}<¼-¾⅐-⅞])/u, 3],
  // A label, as in `Witnesses:`, belongs to what follows.
  [/(?:^|\P{Ll} )\p{Lu}\p{Ll}*:\s+$/u, /^/, -10],
  [/[:：]\s*$/, /^["'“‘(]*[\p{Lu}\p{Lo}\p{N}<¼-¾⅐-⅞]/u, -3],
  [/(?:[.!?:;]["'”’)]*\s+|；\s*)$/, /^/, -6],
  // Editions often leave out the full stop after a break, or before a label.
  [/>\s+$/, /^\p{Lu}/u, -5],
  [/[^,]\s+$/, /^\p{Lu}\p{Ll}+:/u, -3],
  // Nor need there be one before a word that only a sentence's start would capitalise.
  [/\s$/, new RegExp(`^(?!I |A )(?:${[...openers].join('|')}) `), 0],
  [/[-–—]\s+$/, /^["'“‘(]*[\p{Lu}\p{N}]/u, -3],
];

/** Every place where a sentence of prose may end, with the log-odds that it does. */
export function proseBoundaries(text: string): Boundary[] {
  const starts = new Set(sentenceStarts(text));
  const places = Array.from(text.matchAll(/\s+|[；：]\s*/g), ({ 0: match, index }) => index + match.length);
  return [...new Set([...starts, ...places])]
    .sort((a, b) => a - b)
    .flatMap((at) => {
      const [before, after] = [text.slice(Math.max(0, at - 16), at), text.slice(at, at + 16)];
      const gain = gains.find(([left, right]) => left.test(before) && right.test(after))?.[2];
      const likelier = starts.has(at) && gain !== gains[0][2] ? 3 : gain;
      return likelier === undefined || at === text.length ? [] : { at, gain: likelier };
    });
}
