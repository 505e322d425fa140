import { marginAt, wrap } from './lines.js';
import { blankOut, protectedSpans } from './spans.js';

export interface TranslatedSegment {
  source: string;
  translation: string;
}

// Chinese and Japanese put no space between sentences.
const endsUnspaced = /[\u3001-\u30FF\u3400-\u9FFF\uFF01-\uFF65][”’]?$/;

export function joinWithSpaces(segments: readonly TranslatedSegment[]): string {
  const parts = segments.map(({ translation }) => translation).filter(Boolean);
  return parts.map((part, i) => (i === 0 || endsUnspaced.test(parts[i - 1].slice(-2)) ? part : ` ${part}`)).join('');
}

/** Breaks a translation into lines where its source was broken, each at the place that is as far along. */
function rewrap({ source, translation }: TranslatedSegment): string {
  const wraps = [...source.matchAll(wrap)];
  if (wraps.length === 0 || /[\n\r]/.test(translation)) return translation;
  const places = blankOut(translation, protectedSpans(translation), '\0').matchAll(
    / +|(?<=[\u3001-\u9FFF，])(?=\p{L})/gu,
  );
  let place = places.next().value;
  let [result, copied] = ['', 0];
  for (const { 0: lineBreak, index } of wraps) {
    const wanted = (index / source.length) * translation.length;
    let chosen = place;
    const isNearer = (other: RegExpExecArray) => Math.abs(other.index - wanted) < Math.abs(chosen!.index - wanted);
    while ((place = places.next().value) && isNearer(place)) chosen = place;
    // A translation of too few words gets its remaining breaks at its end.
    result += translation.slice(copied, chosen?.index) + lineBreak;
    copied = chosen ? chosen.index + chosen[0].length : translation.length;
  }
  return result + translation.slice(copied);
}

/** A row's translation: the row with each segment replaced, so that all that lay between the segments is kept. */
export function joinInLayout(segments: readonly TranslatedSegment[], row: string, language = ''): string {
  const isUnspaced = /^(zh|yue|ja)\b/.test(language);
  if (segments.every(({ translation }) => translation === '')) return '';
  let [result, last, read] = ['', '', 0];
  for (const [i, segment] of segments.entries()) {
    // A segment such as `1` may also occur in the numbering before it.
    const margin = marginAt(row, read);
    const afterMargin = read + (i === 0 || /^\s*[\n\r]/.test(margin) ? margin.length : 0);
    const at = row.startsWith(segment.source, afterMargin) ? afterMargin : row.indexOf(segment.source, read);
    let between = row.slice(read, at);
    if (i > 0 && /^ *$/.test(between)) between = isUnspaced || endsUnspaced.test(last.slice(-2)) ? '' : between || ' ';
    last = rewrap(segment);
    result += between + last;
    read = at + segment.source.length;
  }
  return result + row.slice(read);
}
