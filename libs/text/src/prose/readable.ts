// What a model's tokenizer can read is found by asking it, so nothing here knows of any model.
import { compose } from '../rewrite.js';
import { spansMatching, type Span } from './spans.js';

/** What a tokenizer gives back for a text that it has encoded, and how many tokens that took. */
export interface RoundTrip {
  text: string;
  tokens: number;
}

export type RoundTrips = ReadonlyMap<string, RoundTrip>;

const unspaced = String.raw`[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]`;

/** A word, a mark or a symbol. Where a script has no spaces, each character is a word. */
const unit = new RegExp(
  String.raw`${unspaced}\p{M}*|(?:(?!${unspaced})[\p{L}\p{N}][\p{M}\u00AD]*)+|[^\s\p{Cf}]\p{M}*`,
  'gu',
);

/** What differs from the plain letters only in print: accents typed apart, ligatures and hidden break points. */
export const plainLetters = (text: string): string =>
  compose(text)
    .replace(/[\uFB00-\uFB06]/g, (ligature) => ligature.normalize('NFKC'))
    .replace(/[\u00AD\u200B\u2060\uFEFF]/g, '');

export const unitsIn = (text: string): string[] => text.match(unit)?.map(plainLetters) ?? [];

/** Punctuation is the translator's to choose, so a mark that the model lacks is given as the nearest plain one. */
function plainMark(mark: string): string | undefined {
  if (/^[“”„‟«»「」『』]$/.test(mark)) return '"';
  if (/^[‘’‚‛‹›]$/.test(mark)) return "'";
  if (/^[‐‑‒–—―]$/.test(mark)) return '-';
  if (/^[¿¡]$/.test(mark)) return '';
  return /^[…，：；！？（）]$/.test(mark) ? mark.normalize('NFKC') : undefined;
}

function isReadable(word: string, trips: RoundTrips): boolean {
  const back = (trips.get(word)?.text ?? word).trim().normalize('NFC');
  // In scripts without case, such as Thai, a tokenizer's own normalisation changes how a letter is stored and no more.
  return back === word || (/^[\p{Lo}\p{M}]+$/u.test(word) && !/[ªº]/.test(word) && back === word.normalize('NFKC'));
}

/** The words and symbols that a tokenizer would drop or change. A symbol takes along the number that it touches. */
export function unreadableSpans(text: string, trips: RoundTrips): Span[] {
  return spansMatching(text, unit).flatMap(({ start, end }) => {
    const word = plainLetters(text.slice(start, end));
    if (isReadable(word, trips) || plainMark(word) !== undefined) return [];
    const before = /(?:\d+[.,])*\d*$/.exec(text.slice(Math.max(0, start - 30), start))![0];
    const after = /^(?:\d+(?:[.,]\d+)*)?/.exec(text.slice(end, end + 30))![0];
    return { start: start - (/\d$/.test(before) || /^\d/.test(word) ? before.length : 0), end: end + after.length };
  });
}

export function withReadableMarks(text: string, trips: RoundTrips): string {
  return text.replace(/\p{P}/gu, (mark) => (isReadable(mark, trips) ? mark : (plainMark(mark) ?? mark)));
}
