import { byTablet, tabletKey, type TabletText } from '../tablets.js';
import { lettersOf } from './letters.js';
import { Passages, type Stretch } from './passages.js';

/** Below this, about a witness with his father's name, a text recurs in tablets that have nothing else in common. */
const formulaLetters = 24;
/** Two texts that differ here and there are copies once they share this much, and half of the shorter. */
const copyLetters = 60;

function isOverlap(shared: number, shorter: number): boolean {
  return (shared >= formulaLetters && shared >= 0.9 * shorter) || (shared >= copyLetters && shared >= 0.5 * shorter);
}

/** A test or validation set, which tells what overlaps it in any notation and however either is split. */
export class HeldOut {
  private readonly tablets: Set<string>;
  private readonly sources = new Set<string>();
  private readonly translations: Set<string>;
  private readonly passages: Passages;

  constructor(texts: readonly TabletText[]) {
    const tablets = byTablet(texts);
    this.tablets = new Set(tablets.keys());
    for (const parts of tablets.values()) {
      const letters = parts.map(({ source }) => lettersOf(source));
      for (const text of [...letters, letters.join('')]) if (text !== '') this.sources.add(text);
    }
    this.passages = new Passages([...this.sources]);
    const translations = texts.map(({ translation = '' }) => lettersOf(translation));
    this.translations = new Set(translations.filter(({ length }) => length >= formulaLetters));
  }

  hasTablet(tablet: string): boolean {
    return this.tablets.has(tabletKey(tablet));
  }

  /** Editors give a copy the translation of its original, even where the two are spelt far apart. */
  hasTranslation(translation: string): boolean {
    return this.translations.size > 0 && this.translations.has(lettersOf(translation));
  }

  private overlapsOf(letters: string): Stretch[] {
    return this.passages.sharedWith(letters, (shared, passage) => isOverlap(shared, Math.min(passage, letters.length)));
  }

  /** Which of a tablet's consecutive parts, given by `lettersOf`, overlap. When most of it does, all of it does. */
  overlapping(parts: readonly string[]): boolean[] {
    if (this.sources.size === 0) return parts.map(() => false);
    const whole = parts.join('');
    // A held-out sentence may lie across a cut.
    const across = parts.length > 1 ? this.overlapsOf(whole) : [];
    let [end, overlapped] = [0, 0];
    const verdicts = parts.map((part) => {
      const start = end;
      end += part.length;
      const overlaps =
        this.sources.has(part) ||
        across.some((stretch) => stretch.start < end && stretch.end > start) ||
        this.overlapsOf(part).length > 0;
      if (overlaps) overlapped += part.length;
      return overlaps;
    });
    const isCopy = this.sources.has(whole) || (overlapped >= copyLetters && overlapped * 2 >= whole.length);
    return isCopy ? parts.map(() => true) : verdicts;
  }
}
