import { replace, when } from '../rewrite.js';

// Signs that are read alike are told apart by an index. An acute on the first vowel is index 2, and a grave is 3.
const accents: Record<string, string> = { 2: '\u0301', 3: '\u0300' };
const accented = /[áéíúàèìù]/i;

// A change of case starts a new sign, as in `TÚGku`, unless it is only a name's first capital.
const sign = /(?<!\p{L})\p{Lu}\p{Ll}+\d*|\p{Lu}+\d*|[\p{Ll}ʾ]+\d*/gu;

/** `pa2` becomes `pá`. */
export const indicesAsAccents = when(
  /[^\s\d.+/-][23]/,
  // Digits after a point or a slash are taken along, so that a number is not mistaken for an index.
  replace(new RegExp(`(?:${sign.source})(?:[./]\\d+)?`, 'gu'), (match) => {
    const [, onset, vowel, coda, index] = /^(\p{L}{0,4}?)([aeiu])(\p{L}{0,6})([23])$/iu.exec(match) ?? [];
    if (!index || accented.test(match)) return match;
    return onset + (vowel + accents[index]).normalize('NFC') + coda;
  }),
);

/** `pá` becomes `pa2`. */
export const indicesAsDigits = when(
  accented,
  replace(sign, (match) => {
    const at = match.search(accented);
    // A sign with two marks of its index cannot be written with one digit.
    if (at < 0 || /\d$/.test(match) || accented.test(match.slice(at + 1))) return match;
    const [vowel, accent] = match[at].normalize('NFD');
    return match.slice(0, at) + vowel + match.slice(at + 1) + (accent === accents[2] ? '2' : '3');
  }),
);
