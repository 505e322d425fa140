import type { Span } from '../prose/spans.js';
import { wordsIn } from './words.js';

/** A term where it stands in a source. Any of its translations will do, and the first is the one to put in. */
export interface FoundTerm extends Span {
  translations: string[];
}

interface Entry {
  source: string;
  /** How far into the term its first word starts, as in `.NET`, and how many words it has. */
  lead: number;
  words: number;
  translations: string[];
}

/** A term in lower case is found in any case. One with a capital, such as `US`, is found as it is written. */
const isSpelt = (text: string, term: string) => text === term || text.toLowerCase() === term;

/** Terms with the translations that they must have. */
export class Terms {
  /** By their first word in lower case, longest first. */
  private readonly entries = new Map<string, Entry[]>();

  constructor(pairs: Iterable<{ source: string; translation: string }>) {
    const bySource = new Map<string, Entry>();
    for (const { source, translation } of pairs) {
      const words = wordsIn(source);
      if (words.length === 0 || bySource.get(source)?.translations.push(translation)) continue;
      const entry = { source, lead: words[0].at, words: words.length, translations: [translation] };
      bySource.set(source, entry);
      const key = words[0].text.toLowerCase();
      if (!this.entries.get(key)?.push(entry)) this.entries.set(key, [entry]);
    }
    for (const entries of this.entries.values()) entries.sort((a, b) => b.source.length - a.source.length);
  }

  /** Whole words only, from left to right. Of terms that start together, the longest stands. */
  find(text: string): FoundTerm[] {
    const words = wordsIn(text);
    const found: FoundTerm[] = [];
    for (const [i, { text: word, at }] of words.entries()) {
      for (const { source, lead, words: count, translations } of this.entries.get(word.toLowerCase()) ?? []) {
        const [start, last] = [at - lead, words.at(i + count - 1)];
        const end = start + source.length;
        if (start < (found.at(-1)?.end ?? 0) || !last || last.at + last.text.length > end) continue;
        if (isSpelt(text.slice(start, end), source)) found.push({ start, end, translations });
      }
    }
    return found;
  }
}

/** An ending of this many letters is taken for inflection. A longer one makes another word. */
const longestEnding = 3;

/** Whether a text has a term's translation, perhaps inflected, or with a capital that the term lacks. */
export function hasTerm(text: string, { translations }: Pick<FoundTerm, 'translations'>): boolean {
  return translations.some((term) => {
    const searched = term === term.toLowerCase() ? text.toLowerCase() : text;
    for (let at = searched.indexOf(term); at >= 0; at = searched.indexOf(term, at + 1)) {
      const ending = /^\p{Ll}*/u.exec(searched.slice(at + term.length))![0];
      if (!/\p{LC}/u.test(searched[at - 1] ?? '') && ending.length <= longestEnding) return true;
    }
    return false;
  });
}
