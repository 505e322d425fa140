import type { Mark } from '#schemas';
import { fold } from '#translation';

/** A run of blanks folds to one space, and a letter's accents are marked with it. */
const unit = /\s+|\P{M}\p{M}*|\p{M}+/gu;

/** Where `text` has `wanted`, which is folded already. */
export function markHits(text: string, wanted: string): Mark[] {
  if (!wanted || !fold(text).includes(wanted)) return [];
  let folded = '';
  /** For each character of `folded`, the part of `text` that gave it. */
  const origins: { start: number; end: number }[] = [];
  for (const { 0: written, index: start } of text.matchAll(unit)) {
    const piece = fold(written);
    // An apostrophe that stood between two blanks has folded away.
    if (piece === ' ' && origins.length > 0 && /\s/.test(text[origins.at(-1)!.start])) continue;
    folded += piece;
    while (origins.length < folded.length) origins.push({ start, end: start + written.length });
  }
  const marks: Mark[] = [];
  for (let at = folded.indexOf(wanted); at >= 0; at = folded.indexOf(wanted, at + wanted.length)) {
    marks.push({ kind: 'hit', start: origins[at].start, end: origins[at + wanted.length - 1].end });
  }
  return marks;
}
