import { type Boundary, plainSpelling, wordsIn } from '#text';

export interface Word {
  /** Its first letters, which its inflected forms share. */
  stem: string;
  /** What a name or a number has in common with its form in another language, if it is long enough to tell by. */
  skeleton?: string;
}

/** One side of a row. The cuts include its start and its end, each with the bytes and the words before it. */
export interface Side {
  text: string;
  words: Word[];
  cuts: (Boundary & { bytes: number; words: number })[];
}

const stemLength = 6;
const unvoiced: Record<string, string> = { b: 'p', d: 't', g: 'k', q: 'k', c: 'k', z: 's' };

function wordOf(text: string): Word {
  if (!/\p{L}/u.test(text)) return { stem: text, skeleton: text };
  const letters = plainSpelling(text).replace(/\P{L}/gu, '');
  const consonants = letters
    .replace(/[aeiouhwy]/g, '')
    .replace(/[bdgqcz]/g, (letter) => unvoiced[letter])
    .replace(/(.)\1+/g, '$1');
  return { stem: letters.slice(0, stemLength), skeleton: consonants.length < 3 ? undefined : consonants.slice(0, 4) };
}

export function sideOf(text: string, boundaries: Boundary[]): Side {
  const found = wordsIn(text);
  const cuts = [{ at: 0, gain: 0, bytes: 0, words: 0 }];
  for (const { at, gain } of [...boundaries, { at: text.length, gain: 0 }]) {
    const last = cuts[cuts.length - 1];
    let { words } = last;
    while (words < found.length && found[words].at < at) words++;
    cuts.push({ at, gain, words, bytes: last.bytes + Buffer.byteLength(text.slice(last.at, at)) });
  }
  return { text, words: found.map((word) => wordOf(word.text)), cuts };
}

export const textBetween = ({ text, cuts }: Side, from: number, to: number): string =>
  text.slice(cuts[from].at, cuts[to].at).trim();
