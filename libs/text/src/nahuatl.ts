import { normalizeUnicode } from './unicode.js';
import { compose, inOrder, replace } from './rewrite.js';

const vowel = '[aeiouáéíóú]';

// Ordered: where several spellings start at one letter, the first that fits is taken.
const sounds: [classical: string, sep: string][] = [
  ['ch', 'ch'],
  ['sh', 'x'],
  [`cuh(?!${vowel})`, 'uk'],
  ['qu(?=[eiéí])', 'k'],
  ['c(?=[eiéí])', 's'],
  ['[cq]', 'k'],
  ['[zç]', 's'],
  [`hu(?=${vowel})`, 'u'],
  [`(?<=${vowel})uh(?!u)`, 'u'],
  ['w', 'u'],
  [`h|(?<=${vowel})['’ʼ](?=\\p{L})`, 'j'],
  ['ll+', 'l'],
  [`y(?!${vowel})`, 'i'],
];
const spelling = new RegExp(sounds.map(([classical]) => `(${classical})`).join('|'), 'giu');

function respell(word: string): string {
  const capitals = word.length > 1 && word === word.toUpperCase();
  return word.replace(spelling, (match, ...groups: unknown[]) => {
    const [, sep] = sounds[groups.findIndex((group) => group !== undefined)];
    if (capitals) return sep.toUpperCase();
    return match[0] === match[0].toLowerCase() ? sep : sep[0].toUpperCase() + sep.slice(1);
  });
}

/**
 * Nahuatl in the orthography of Mexico's Secretaría de Educación Pública: k, s, u and j for the classical c and qu,
 * z, hu and h, with no double l and no mark of vowel length. Capitals are kept.
 */
export const writeSep = inOrder(
  (text) => normalizeUnicode(text.trim(), 'NFD'),
  replace(/\u0304/g, ''),
  compose,
  replace(/\p{L}+(?:['’]\p{L}+)*/gu, respell),
);
