/** A character of a script without spaces, a number that a word is joined to, or else letters and digits with the hyphens, points and braces between them. */
const unspaced = String.raw`\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}`;
const letter = String.raw`(?:(?![${unspaced}])[\p{L}\p{M}\p{N}])`;
const word = new RegExp(String.raw`[${unspaced}]|\d+(?=\p{Ll}{2})|${letter}+(?:[-.{}]{1,2}${letter}+)*`, 'gu');

export const wordsIn = (text: string): { text: string; at: number }[] =>
  Array.from(text.matchAll(word), ({ 0: found, index }) => ({ text: found, at: index }));

/** A word without what editions disagree on: case, accents and the signs for a glottal stop. */
export const plainSpelling = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\p{M}ʾʿ'’]/gu, '')
    .toLowerCase();
