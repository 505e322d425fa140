import { createRequire } from 'node:module';
import { lazy } from '../lazy.js';

type Suppressions = Record<'en' | 'all', { list: string[] }>;

const notInCldr = 'Sen Sens Reps Gov Pres Hon Adm Cpl Cmdr Supt Insp Det Messrs Mme Mlle Ft bzw ca'.split(' ');

/** Unicode CLDR's abbreviations of eight languages, without their final points. */
const known = lazy(() => {
  const { suppressions } = createRequire(import.meta.url)('cldr-segmentation') as { suppressions: Suppressions };
  const [english, all] = [suppressions.en, suppressions.all].map(({ list }) => list.map((entry) => entry.slice(0, -1)));
  // Another language's abbreviation may be an ordinary word here, as "end" and "out" are, unless it cannot be a word.
  const unlikeWords = all.filter((entry) => /^\p{Lu}|^[^aeiouy]+$/u.test(entry));
  return {
    certain: new Set([...english, ...unlikeWords, ...notInCldr]),
    possible: new Set([...english.map((entry) => entry.toLowerCase()), ...all, 'al']),
  };
});

/** An initial, or letters with points between them, as in `U.S` and `z.B`. */
const initials = /^(?:\p{L}\p{M}*)(?:\p{L}?\.-?\p{L}\p{M}*)*$/u;

/** Whether a word that stands before a point is an abbreviation. A `possible` one may also be a word that ends a sentence. */
export function abbreviationKind(word: string): 'certain' | 'possible' | undefined {
  const { certain, possible } = known();
  const capitalised = word.charAt(0) + word.slice(1).toLowerCase();
  if (initials.test(word) || certain.has(word) || certain.has(capitalised)) return 'certain';
  return possible.has(word) ? 'possible' : undefined;
}
