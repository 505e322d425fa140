// A row's layout: which line breaks part its paragraphs and which only wrap a sentence, and what marks a line's start.
import type { Span } from './spans.js';

const blank = String.raw`[\s\u200B\u2060]`;
const bullet = String.raw`[-*+•◦▪‣·–—]|#{1,6}|\[[ xX]\]|\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]{1,5})[.)]|\d{1,3}(?:\.\d{1,3})+(?= +\p{Lu}\p{Ll})|\(?[A-Z]\)`;

/** Indentation, quotation marks as mail has them, bullets and numbering. */
const margin = new RegExp(String.raw`(?:${blank}|>(?=[>\s]|$)(?!\s*\d))*(?:(?:${bullet})[ \t\u00A0]+){0,3}`, 'uy');
const line = /[^\n\r\v\f\u0085\u2028\u2029]+/g;

/** A line break inside a sentence, with the margin of the next line. */
export const wrap = /[^\S\n\r]{0,99}(?:\r\n?|\n)(?:[^\S\n\r]|>(?=[>\s]))*/g;

export function marginAt(text: string, at: number): string {
  margin.lastIndex = at;
  return margin.exec(text)![0];
}

/** The span without the blanks at its ends. */
export function trimSpan(text: string, { start, end }: Span): Span {
  const isBlank = (at: number) => /[\s\u200B\u2060]/.test(text[at]);
  while (start < end && isBlank(start)) start++;
  while (start < end && isBlank(end - 1)) end--;
  return { start, end };
}

/** Zero-width spaces count as blanks, since a row of them looks empty. */
export function trimBlanks(text: string): string {
  const { start, end } = trimSpan(text, { start: 0, end: text.length });
  return text.slice(start, end);
}

interface Line extends Span {
  text: string;
  /** In characters, with the margin. */
  width: number;
}

/** The lines that have text, in blocks that blank lines and bullets start. */
function blocksOf(text: string): Line[][] {
  const blocks: Line[][] = [];
  for (const { 0: whole, index } of text.matchAll(line)) {
    const { start, end } = trimSpan(text, { start: index + marginAt(whole, 0).length, end: index + whole.length });
    if (start === end) continue;
    const last = blocks.at(-1)?.at(-1);
    const own = { start, end, text: text.slice(start, end), width: end - index };
    if (last && text.slice(last.end, start).replace(wrap, '\0') === '\0') blocks.at(-1)!.push(own);
    else blocks.push([own]);
  }
  return blocks;
}

const wrapWidths = { least: 30, most: 120 };
const closed = /[\p{STerm}:…][\p{Pe}\p{Pf}"']*$/u;
/** Words with which no English sentence or heading ends. */
const dangling = /(?:^|\s)(?:an?|the|of|and|or|at|from|with|Mrs?\.|Ms\.|Dr\.)$/;

/** Whether `next` goes on with the sentence on `previous`. `width` is that of their block's longest line. */
function continues(previous: Line, next: Line, width: number, opensWithCapital: boolean): boolean {
  const tail = previous.text.slice(-20);
  if (previous.text.includes('\t') || next.text.includes('\t')) return false;
  if (dangling.test(tail)) return true;
  if (closed.test(tail)) return false;
  if (opensWithCapital && /^\p{Ll}/u.test(next.text)) return true;
  // A line is wrapped when the next word would not fit on it. The longest line says nothing, since nothing fits on it.
  const isFull = previous.width + 1 + next.text.search(/\s|$/) > width;
  const isEvidence = previous.width < width || !/^\P{L}*\p{Lu}/u.test(next.text) || tail.endsWith(',');
  return width >= wrapWidths.least && width <= wrapWidths.most && isFull && isEvidence;
}

/** The runs of text that no sentence crosses: lines, or several where they are hard-wrapped, and cells between tabs. */
export function paragraphsOf(text: string): Span[] {
  const paragraphs: Span[] = [];
  for (const lines of blocksOf(text)) {
    const width = lines.reduce((most, own) => Math.max(most, own.width), 0);
    for (const [i, own] of lines.entries()) {
      const last = paragraphs.at(-1)!;
      if (i > 0 && continues(lines[i - 1], own, width, /\p{Lu}/u.test(text[last.start]))) last.end = own.end;
      else
        for (const { 0: cell, index } of own.text.matchAll(/[^\t]+/g))
          paragraphs.push({ start: own.start + index, end: own.start + index + cell.length });
    }
  }
  return paragraphs;
}
