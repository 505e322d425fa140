// The parts of a text that are not language, and must reach its translation exactly as they are.
import { createRequire } from 'node:module';
import { lazy } from '../lazy.js';

export interface Span {
  start: number;
  end: number;
}

const step = String.raw`[\p{L}\p{N}_@+~%-]{1,99}(?:\.[\p{L}\p{N}_-]{1,99}){0,9}`;
const startOfWord = String.raw`(?<![^\s("'“‘«=])`;

const patterns = [
  // Inline code
  '``[^\\n]{1,300}?``|`[^`\\n]{1,300}`',
  // Tags, comments and entities. A gap in a tablet has the shape of a tag, and is carried like one.
  String.raw`<\/?(?:[A-Za-z][\w:.-]{0,40}(?:\s+[\w:@.-]+=[^<>]{1,500})?\s*\/?|\d{1,2}\/?)>|<!--[^<>]{0,500}-->|&#?\w{2,8};`,
  // Placeholders: {name}, {{ name }}, ${name}, %(name)s, %1$s, %d, %NAME%, $NAME
  String.raw`[$%#]?\{\{[^{}\n]{0,100}\}\}|[$%#]?\{[^\s{}][^{}\n]{0,100}\}|\{\}|%[A-Z_]{2,40}%|\$[A-Z_]{2}\w{0,40}`,
  String.raw`(?<!\d)%(?:\(\w{1,40}\)|\d\$)?[-+#0]?\d{0,2}(?:\.\d)?l{0,2}[sdifuxXeg@](?![a-z]{2})|(?<!\d)%\d{1,2}\b`,
  // Escapes as programs write them
  String.raw`(?:\\[nrt])+(?![a-z])`,
  // Paths from a root, a drive or a share, relative ones to a file, and file names
  String.raw`${startOfWord}(?:(?:~|\.\.?)?(?:\/\.?${step})+\/?|(?:[A-Za-z]:|\\)(?:\\\.?${step})+\\?)`,
  String.raw`${startOfWord}(?:[\w.-]{1,99}\/){1,20}[\w-]{1,99}\.[a-z]{1,5}\b`,
  String.raw`${startOfWord}[\w-]{1,99}\.(?:txt|csv|jsonl?|xml|ya?ml|toml|ini|cfg|conf|log|pdf|docx?|xlsx?|png|jpe?g|zip|exe|html?|[jt]s|py|sh|md)\b`,
  // Handles, hashtags, long options and identifiers with underscores
  String.raw`${startOfWord}(?:[@#]\p{L}[\p{L}\p{N}_]*|--[a-z][\w-]*|[A-Za-z]\w{0,99}_\w+)`,
  // Emoji, with their modifiers and joiners
  String.raw`[#*\d]\uFE0F?\u20E3|\p{RI}+|(?:\p{Extended_Pictographic}[\p{Emoji_Modifier}\uFE0F\u200D\u{E0020}-\u{E007F}]*)+`,
  // Nothing this long is a word: it is a key, a digest or encoded data.
  String.raw`(?<![\w+/=-])[\w+/=-]{64}[\w+/=-]*`,
];
const pattern = new RegExp(patterns.join('|'), 'gu');

// Without a scheme only the common domains count, since `met.It` is more often a missing space than an Italian site.
const commonDomain = /^www\.|\.(?:com|org|net|edu|gov|info|io|co\.uk|de|fr|eu)(?:[/:?#]|$)/;
const linkify = lazy(() => {
  const { LinkifyIt } = createRequire(import.meta.url)('linkify-it') as typeof import('linkify-it');
  return new LinkifyIt({ fuzzyLink: true, urlAuth: true });
});

function addressesIn(text: string): Span[] {
  if (!/\S[.:@]\S/.test(text)) return [];
  return (linkify().match(text) ?? [])
    .filter(({ schema, raw }) => schema !== '' || commonDomain.test(raw))
    .map(({ index, lastIndex }) => ({ start: index, end: lastIndex }));
}

export const spansMatching = (text: string, what: RegExp): Span[] =>
  Array.from(text.matchAll(what), ({ 0: match, index }) => ({ start: index, end: index + match.length }));

/** Sorts spans, and makes one of those that overlap, touch or have only spaces between them. */
export function mergeSpans(text: string, spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && /^ *$/.test(text.slice(last.end, start))) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** Addresses, paths, placeholders, tags, inline code and emoji, in order. */
export const protectedSpans = (text: string): Span[] =>
  mergeSpans(text, [...addressesIn(text), ...spansMatching(text, pattern)]);

/** The text with each span overwritten by `filler`, so that offsets in it still hold. */
export function blankOut(text: string, spans: Span[], filler = ' '): string {
  const parts = spans.map(
    ({ start, end }, i) => text.slice(spans[i - 1]?.end ?? 0, start) + filler.repeat(end - start),
  );
  return parts.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

/** Whether there is anything to translate. */
export const hasWords = (text: string): boolean => /\p{L}/u.test(blankOut(text, protectedSpans(text)));
