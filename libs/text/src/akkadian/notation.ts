import { collapseLoop, isLooping } from '../loops.js';
import { compose, inOrder, replace, settled, singleSpaces, spell, when } from '../rewrite.js';
import { readAtf } from './atf.js';
import { writeFractions } from './fractions.js';
import { markGaps, writeGaps } from './gaps.js';
import { indicesAsAccents, indicesAsDigits } from './indices.js';

const plainLetters = inOrder(
  replace(/[\u00AD\u200B\u2060\uFEFF\uFDD0\uFDD1]/g, ''),
  compose,
  singleSpaces,
  spell({ ḫ: 'h', Ḫ: 'H', '\u2010': '-', '\u2011': '-' }),
);

const subscripts = replace(/[₀-₉ₓ]/g, (mark) => mark.normalize('NFKC'));
const asciiSpellings = spell({ sz: 'š', Sz: 'Š', SZ: 'Š', 's,': 'ṣ', 'S,': 'Ṣ', 't,': 'ṭ', 'T,': 'Ṭ' });

// Signs written in error go with one of their hyphens. Where they span words, the words on either side stay apart.
const errors = replace(/(-?)(?:<<([^<>]*)>>|«([^«»]*)»)(-?)/g, (_, before, angled = '', quoted = '', after) => {
  if ((angled + quoted).includes(' ')) return ' ';
  return before && after ? '-' : '';
});

const editorialMarks = when(
  /[!?[\]˹˺⸢⸣⌈⌉⌊⌋<>«/:]/,
  errors,
  replace(/\([!?]+\)|[!?[\]˹˺⸢⸣⌈⌉⌊⌋<>]/g, ''),
  // Beside a hyphen a divider only marks the end of a line. Between two numbers it is part of the quantity.
  replace(/(?<=-)[/:]+|(?<![/:])[/:]+(?=-)/g, ''),
  replace(/[/:](?:(?! ?\d)|(?<!(?<![\p{L}\d])\d+ ?.))/gu, ' '),
  singleSpaces,
);

const transliteration = inOrder(plainLetters, markGaps('[xX]'), editorialMarks, subscripts, readAtf, asciiSpellings);
const silver = replace(/(K(?:Ù|U3))\.B\.(?![\p{L}\d])/gu, '$1.BABBAR');
const determinatives = when(/[({]/, replace(/\((d|ki|m|f)\)/g, '{$1}'), replace(/\(TÚG\)|\{TÚG\}/g, 'TÚG'));

/** The final notation of the Deep Past challenge. */
export const normalizeAkkadian = settled(
  transliteration,
  indicesAsAccents,
  silver,
  determinatives,
  writeFractions,
  writeGaps('<gap>'),
);

/** The notation that early checkpoints were trained on. */
export const normalizeStarter = settled(transliteration, silver, indicesAsDigits, writeGaps('<big_gap>'));

const grammarTerm = String.raw`(?:(?:fem|masc|sing|sg|plur|pl)\.?|[fm]\.|feminine|masculine|singular|plural|\?)`;
const grammarNote = new RegExp(` ?\\(${grammarTerm}(?:,? ?${grammarTerm}){0,2}\\)([\\p{L}\\d]?)`, 'gu');
// A note that a word follows at once leaves a space, so that the words stay apart.
const grammarNotes = replace(grammarNote, (_, next) => next && ` ${next}`);

/**
 * A translation in the final notation, whichever notation its model reads, so that an ensemble's candidates compare
 * like with like.
 */
export const tidyTranslation = settled(
  plainLetters,
  grammarNotes,
  replace(/[“”„‟]/g, '"'),
  replace(/[‘’‚‛]/g, "'"),
  // A capital X is the tenth month.
  markGaps('x'),
  // In a transliteration a spaced slash may divide two numbers, but in English it is a fraction's.
  replace(/(?<![\d/] ?\/ ?|[\p{L}\d])(\d)(?: \/ ?|\/ )(\d)(?!\d| ?\/)/gu, '$1/$2'),
  writeFractions,
  writeGaps('<gap>'),
  replace(/^(["'([]*)(\p{Ll})/u, (_, opening, letter) => opening + letter.toUpperCase()),
);

/** A model's tidied translation, with a loop cut to one copy. */
export const cutLoop = (translation: string, source: string): string =>
  isLooping(translation, source) ? settled(collapseLoop, tidyTranslation)(translation) : translation;
