import { type Boundary, splitter } from './cut.js';

// The segmenter's time grows with the square of a text's length, so it is shown a window at a time.
const windowLength = 2048;
const abbreviation = /(?:^|[\s.(])(?:\p{Lu}|Mrs?|Ms|Dr|Prof|St|Sra?|Gen|Sen|Rep|Gov|vs|e\.g|i\.e)\.\s*$/u;

function sentenceStarts(text: string): Set<number> {
  // A fixed locale, so that a row is cut alike on every machine.
  const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
  const starts = new Set<number>();
  for (let from = 0; from < text.length;) {
    let last = 0;
    for (const { index } of segmenter.segment(text.slice(from, from + windowLength))) {
      last = index;
      const at = from + index;
      if (index > 0 && !abbreviation.test(text.slice(Math.max(0, at - 12), at))) starts.add(at);
    }
    from += from + windowLength < text.length && last > 0 ? last : windowLength;
  }
  return starts;
}

function boundariesOf(text: string): Boundary[] {
  const gains = new Map<number, number>();
  // For a sentence that is itself too long: after a clause's punctuation, else between words.
  for (const { 0: match, index } of text.matchAll(/[,;:]\s+|[，、；：]\s*|[^\S\u00A0\u202F]+/g)) {
    gains.set(index + match.length, match.trim() ? -2 : -6);
  }
  for (const at of sentenceStarts(text)) gains.set(at, 2);
  const [first, end] = [text.length - text.trimStart().length, text.trimEnd().length];
  return [...gains]
    .filter(([at]) => at > first && at < end && /\S/.test(text[at]))
    .map(([at, gain]) => ({ at, gain }))
    .sort((a, b) => a.at - b.at);
}

/** Cuts prose into its sentences, and a sentence that is still too long into even parts. */
export const splitSentences = splitter(boundariesOf, (bytes, maxBytes) => (bytes / maxBytes) ** 2);
