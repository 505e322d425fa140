import { normalizeAkkadian, tidyTranslation } from '../akkadian/notation.js';
import { plainSpelling } from './words.js';

/** A person's name as a translation writes it, with the ways that tablets spell it. */
export interface Name {
  name: string;
  spellings: string[];
}

const wholeName = /^\p{Lu}[\p{L}ʾ']+(?:-[\p{L}ʾ']+)*$/u;
const wholeSpelling = /^(?:\{\p{L}+\})?\p{L}[\p{L}\d]*(?:[-.](?:\{\p{L}+\})?\p{L}[\p{L}\d]*)*$/u;
// An onomasticon writes `Šu-A-nu-um` where a tablet has `šu-a-nu-um`. A sign all in capitals is a logogram and stays.
const initial = /(?<![\p{L}.])\p{Lu}(?![\p{Lu}.])/gu;

function spellingOf(written: string, name: string): string | undefined {
  // These marks offer alternatives, and normalising would run them together.
  if (/[/?]/.test(written)) return undefined;
  const spelling = normalizeAkkadian(written).replace(initial, (letter) => letter.toLowerCase());
  // The particle -ma is sometimes cited with the name.
  const hasParticle = spelling.endsWith('-ma') && !/m[aāâ]?$/.test(name);
  return wholeSpelling.test(spelling) && !hasParticle ? spelling : undefined;
}

/** The names of an onomasticon's entries, in the preset's notation. Broken and unread ones are left out. */
export function wholeNames(entries: Name[]): Name[] {
  const names = new Map<string, Set<string>>();
  for (const entry of entries) {
    const name = tidyTranslation(entry.name);
    if (!wholeName.test(name) || /\p{Lu}{2}/u.test(name)) continue;
    for (const written of entry.spellings) {
      const spelling = spellingOf(written, name);
      // A name that is given in signs has not been read.
      if (spelling === undefined || spelling.toLowerCase() === name.toLowerCase()) continue;
      names.set(name, (names.get(name) ?? new Set<string>()).add(spelling));
    }
  }
  return [...names].map(([name, spellings]) => ({ name, spellings: [...spellings] }));
}

/** Signs without their indices, since scribes chose freely among those that sound alike. */
const soundOf = (word: string) => plainSpelling(word).replace(/\d/g, '');

/** Tells how many of a source's known names a translation has. A spelling may be a common word too, so it forces nothing. */
export class Onomasticon {
  private readonly readings = new Map<string, string[]>();

  constructor(names: Name[]) {
    for (const { name, spellings } of names)
      for (const sound of spellings.map(soundOf))
        this.readings.set(sound, [...(this.readings.get(sound) ?? []), plainSpelling(name)]);
  }

  /** For each translation, the share of the normalised source's names that it has in a listed reading, from 0 to 100. */
  agreement(source: string, translations: string[]): number[] {
    const names = soundOf(source)
      .split(' ')
      .map((word) => this.readings.get(word) ?? this.readings.get(word.replace(/-ma$/, '')))
      .filter((readings) => readings !== undefined);
    return translations.map((translation) => {
      const words = new Set(plainSpelling(translation).match(/\p{L}+(?:-\p{L}+)*/gu));
      const kept = names.filter((readings) => readings.some((name) => words.has(name) || words.has(`${name}s`)));
      return (100 * kept.length) / Math.max(1, names.length);
    });
  }
}
