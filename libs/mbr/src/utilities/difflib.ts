// Ratcliff and Obershelp's similarity, as Python's `SequenceMatcher(None, hypothesis, reference).ratio()` computes it:
// take the longest common block, then do the same on each side of it. Quadratic in the length of a pair.
import { LimitError } from '#errors';

/** Longer than any segment's translation, and short enough that a pair takes milliseconds. */
const MAX_LENGTH = 10_000;

/** From this length on, a character that makes up over 1% of the reference cannot anchor a block ("autojunk"). */
const AUTOJUNK_LENGTH = 200;

/** Positions from `aStart` up to `aEnd` in the hypothesis, and from `bStart` up to `bEnd` in the reference. */
type Range = [aStart: number, aEnd: number, bStart: number, bEnd: number];

class Reference {
  /** Where each character that can anchor a block stands, last first. */
  private readonly positions: number[][];
  /** At j + 1: the length of the common block that ends at position j, and the step that found it. */
  private readonly lengths: Int32Array;
  private readonly steps: Int32Array;
  private step = 0;

  constructor(
    private readonly b: number[],
    alphabet: number,
  ) {
    const positions = Array.from({ length: alphabet }, (): number[] => []);
    for (let j = b.length - 1; j >= 0; j--) positions[b[j]].push(j);
    const most = b.length >= AUTOJUNK_LENGTH ? Math.floor(b.length / 100) + 1 : b.length;
    this.positions = positions.map((list) => (list.length > most ? [] : list));
    this.lengths = new Int32Array(b.length + 1);
    this.steps = new Int32Array(b.length + 1);
  }

  ratio(a: number[]): number {
    if (a.length + this.b.length === 0) return 1;
    let matches = 0;
    const pending: Range[] = [[0, a.length, 0, this.b.length]];
    for (let range = pending.pop(); range; range = pending.pop()) {
      const [aStart, aEnd, bStart, bEnd] = range;
      const { i, j, size } = this.longestBlock(a, range);
      if (size === 0) continue;
      matches += size;
      if (aStart < i && bStart < j) pending.push([aStart, i, bStart, j]);
      if (i + size < aEnd && j + size < bEnd) pending.push([i + size, aEnd, j + size, bEnd]);
    }
    return (2 * matches) / (a.length + this.b.length);
  }

  /** Of equally long blocks, the one that starts first in the hypothesis, and then first in the reference. */
  private longestBlock(a: number[], [aStart, aEnd, bStart, bEnd]: Range) {
    const { b, positions, lengths, steps } = this;
    let i = aStart;
    let j = bStart;
    let size = 0;
    // Skip a step, so that no block of the previous range is continued in this one.
    this.step++;
    for (let at = aStart; at < aEnd; at++) {
      const step = ++this.step;
      for (const position of positions[a[at]]) {
        if (position >= bEnd) continue;
        if (position < bStart) break;
        const length = steps[position] === step - 1 ? lengths[position] + 1 : 1;
        lengths[position + 1] = length;
        steps[position + 1] = step;
        if (length > size || (length === size && at - length + 1 === i)) {
          i = at - length + 1;
          j = position - length + 1;
          size = length;
        }
      }
    }
    // A block grows over the frequent characters that could not anchor it.
    for (; i > aStart && j > bStart && a[i - 1] === b[j - 1]; i--, j--) size++;
    while (i + size < aEnd && j + size < bEnd && a[i + size] === b[j + size]) size++;
    return { i, j, size };
  }
}

export function pairwiseDifflib(texts: readonly string[]): Float64Array {
  const ids = new Map<string, number>();
  const sequences = texts.map((text) =>
    Array.from(text, (character) => ids.get(character) ?? ids.set(character, ids.size).size - 1),
  );
  if (sequences.some(({ length }) => length > MAX_LENGTH)) {
    throw new LimitError(
      `The utility difflib takes texts of up to ${MAX_LENGTH} characters. Use chrf, or shorter texts.`,
    );
  }
  const scores = new Float64Array(texts.length ** 2);
  for (const [j, b] of sequences.entries()) {
    const reference = new Reference(b, ids.size);
    for (const [i, a] of sequences.entries()) scores[i * texts.length + j] = 100 * reference.ratio(a);
  }
  return scores;
}
