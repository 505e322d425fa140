import { type Boundary, chopped, splitter } from '../cut.js';
import { lazy } from '../lazy.js';
import { paragraphsOf, trimSpan } from './lines.js';
import { sentenceStarts } from './sentences.js';
import { blankOut, protectedSpans, type Span } from './spans.js';

const gains = { sentence: 2, clause: -2, space: -6, word: -8 };
const evenness = (bytes: number, maxBytes: number) => (bytes / maxBytes) ** 2;

// A fixed locale, so that a row is cut alike on every machine.
const words = lazy(() => new Intl.Segmenter('en', { granularity: 'word' }));
/** Scripts without spaces, a window at a time, since the segmenter's time grows with the square of a text's length. */
const unspacedRun = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]{2,2000}/gu;

/** Where a sentence that is too long may be cut: after a clause's punctuation, else between words. */
function breaksIn(text: string): Boundary[] {
  const breaks = Array.from(text.matchAll(/[,;:]\s+|[，、；：]\s*|[^\S\u00A0\u202F]+/g), ({ 0: match, index }) => ({
    at: index + match.length,
    gain: match.trim() ? gains.clause : gains.space,
  }));
  for (const { 0: run, index: start } of text.matchAll(unspacedRun))
    for (const { index } of words().segment(run)) if (index > 0) breaks.push({ at: start + index, gain: gains.word });
  const [first, end] = [text.search(/\S/), text.trimEnd().length];
  return breaks.filter(({ at }) => at > first && at < end).sort((a, b) => a.at - b.at);
}

const cutSentence = splitter(breaksIn, evenness);

function* sentencesOf(masked: string, paragraph: Span): Generator<Span> {
  let start = paragraph.start;
  for (const offset of sentenceStarts(masked.slice(paragraph.start, paragraph.end))) {
    yield { start, end: paragraph.start + offset };
    start = paragraph.start + offset;
  }
  yield { start, end: paragraph.end };
}

/**
 * The sentences of a row, without the layout between them. One over `maxBytes` is cut into even parts, though never
 * inside a word or a protected span.
 */
export function splitProse(text: string, maxBytes: number): string[] {
  // The filler has no case and no punctuation, so that nothing inside a span looks like a boundary.
  const masked = blankOut(text, protectedSpans(text), '\0');
  const segments: string[] = [];
  for (const paragraph of paragraphsOf(masked)) {
    for (const sentence of sentencesOf(masked, paragraph)) {
      let { start } = trimSpan(masked, sentence);
      for (const part of cutSentence(masked.slice(start, trimSpan(masked, sentence).end), maxBytes)) {
        const span = trimSpan(masked, { start, end: (start += part.length) });
        if (span.start < span.end) segments.push(text.slice(span.start, span.end));
      }
    }
  }
  return segments;
}

/** Cuts only a row that is over the size, and then at each sentence. */
export const splitLongRow = splitter((text, maxBytes) => {
  const starts = new Set(sentenceStarts(text));
  const boundaries = [
    ...breaksIn(text).filter(({ at }) => !starts.has(at)),
    ...[...starts].map((at) => ({ at, gain: gains.sentence })),
  ];
  return chopped(
    text,
    boundaries.sort((a, b) => a.at - b.at),
    maxBytes,
  );
}, evenness);
