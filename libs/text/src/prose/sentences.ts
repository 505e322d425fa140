// Where sentences end. The rules are those of Unicode's UAX #29 with abbreviations, and also read text without capitals.
import { abbreviationKind } from './abbreviations.js';

/** The marks that end a sentence, the quotes and brackets that close after them, and the space that follows. */
const ending = /([\p{STerm}…]+)((?:[\p{Pe}\p{Pf}"'“‘«]|\s»(?!\S))*)(\s*)/gu;
const needsNoSpace = /[。｡！？]/;
const wordBefore = /[\p{L}\p{M}\d.-]*$/u;
const wordAfter = /^[^\p{L}\p{N}]*([\p{L}\p{N}]*)(\.?)/u;

/** Words that are capitalised only at the start of a sentence, so they start one even after an abbreviation. */
export const openers = new Set(
  `A After All An And As At But By Do For He Her Here His How However I If In It Its My No Now On Our Please She So That
  The Their Then There These They This Those To We What When Where Who Why With Yes You Your
  Aber Das Der Die Ein Eine Er Es Ich Sie Wir El Ella Pero Elle Il Je Mais Nous`.split(/\s+/),
);

/** German writes an ordinal with a point, as in `am 3. Oktober`. */
const ordinal = /\b(?:[aiv]o?m|zu[mr]|de[mnrs]|die|das|bis|seit|ab|beim)\s\d{1,3}$/i;

function isSentenceEnd(sentence: string, marks: string, rest: string): boolean {
  const [, next, point] = wordAfter.exec(rest)!;
  const tail = sentence.slice(-30);
  const word = marks === '.' ? wordBefore.exec(tail)![0] : '';
  const abbreviation = word && abbreviationKind(word);
  // A writer who began this sentence with a capital would begin the next with one.
  if (/^\p{Ll}/u.test(next)) return !abbreviation && /^[.?!]$/.test(marks) && /^\P{L}*\p{Ll}/u.test(sentence);
  // A short capitalised word before a number is a label, as in `Fig. 4`.
  if (/^\p{N}/u.test(next)) return !abbreviation && !/^\p{Lu}\p{Ll}{0,3}$/u.test(word);
  if (abbreviation === 'certain') return openers.has(next) && !(point && next.length === 1);
  return !(word && ordinal.test(tail));
}

/** The offsets at which the second and later sentences of one paragraph start. */
export function sentenceStarts(text: string): number[] {
  const starts: number[] = [];
  for (const { 0: whole, 1: marks, 3: space, index } of text.matchAll(ending)) {
    const at = index + whole.length;
    if (at === text.length) break;
    const sentence = text.slice(starts.at(-1) ?? 0, index);
    if (needsNoSpace.test(marks) || (space && isSentenceEnd(sentence, marks, text.slice(at, at + 30)))) starts.push(at);
  }
  return starts;
}
