/** A stretch of `length` items in which each equals the one a `period` before it. */
interface Repeat {
  start: number;
  period: number;
  length: number;
}

const loopCopies = 4;
// Runs of single characters are common in sound text (an ellipsis, a round number), so those must also be long.
const loopCharacters = 32;

// Hyphens part words, since models loop inside names. Where a script has no spaces, each character is a word.
const word = /[\u3040-\u30FF\u3400-\u9FFF]|\d+(?:[.,]\d+)*|(?:[a-zA-Z]|(?![\u3040-\u9FFF])[\p{L}\p{M}\p{No}])+/gu;

const copiesOf = (repeat?: Repeat) => (repeat ? Math.floor(repeat.length / repeat.period) : 0);

/**
 * The repeat with the most copies, if any has four. Four copies make three periods of consecutive matches, so one
 * probe in every three periods finds it: O(n log n) comparisons in all.
 */
function findRepeat(items: ArrayLike<string>, minLength: number): Repeat | undefined {
  let best: Repeat | undefined;
  for (let period = 1; period * Math.max(loopCopies, copiesOf(best) + 1) <= items.length; period++) {
    const matches = Math.max(period * loopCopies, minLength) - period;
    for (let probe = matches - 1; probe + period < items.length; probe += matches) {
      if (items[probe] !== items[probe + period]) continue;
      let start = probe;
      while (start > 0 && items[start - 1] === items[start - 1 + period]) start--;
      while (probe + period < items.length && items[probe] === items[probe + period]) probe++;
      if (probe - start < matches) continue;
      const repeat = { start, period, length: probe - start + period };
      if (copiesOf(repeat) > copiesOf(best)) best = repeat;
    }
  }
  return best;
}

function mostCopies(text: string): number {
  const lower = text.toLowerCase();
  return copiesOf(findRepeat(lower.match(word) ?? [], 0) ?? findRepeat(lower, loopCharacters));
}

/**
 * Whether a run of words stands four or more times in a row, whatever its case and punctuation, and the source has
 * no such repeat. A repeat in the source accounts for up to twice its own count.
 */
export function isLooping(text: string, source: string): boolean {
  const copies = mostCopies(text);
  return copies > 0 && copies > 2 * mostCopies(source);
}

/** Keeps one copy of the run of words that repeats most. */
export function collapseLoop(text: string): string {
  const words = [...text.matchAll(word)];
  const repeat = findRepeat(
    words.map(([match]) => match.toLowerCase()),
    0,
  );
  if (!repeat) return text;
  const endOf = (index: number) => words[index].index + words[index][0].length;
  const { start, period } = repeat;
  return text.slice(0, endOf(start + period - 1)) + text.slice(endOf(start + period * copiesOf(repeat) - 1));
}
