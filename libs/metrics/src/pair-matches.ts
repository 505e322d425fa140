import type { NgramIndex } from './ngram-index.js';

/** Where the pairs (i, 0) to (i, i) begin in a packed lower triangle. */
export const rowStart = (i: number): number => (i * (i + 1)) >> 1;

/**
 * The clipped matches of every pair of texts at the index's current order, as a packed lower triangle.
 *
 * Call "holds this n-gram at least k times" a feature. A pair's clipped matches are the features that both have, so
 * each feature adds 1 to the pairs of its holders. Candidates are alike, so many features are held by most of them:
 * those are counted through the few texts that lack them, by inclusion and exclusion. A feature with h holders among
 * m texts then costs min(h, m - h)² / 2 additions.
 */
export function countPairMatches(index: NgramIndex, matches: Int32Array): void {
  const { starts, holders, counts, size } = index;
  const texts = index.lengths.length;
  const members = new Int32Array(texts);
  const others = new Int32Array(texts);
  const lacked = new Int32Array(texts);
  let common = 0;
  for (let gram = 0; gram < size; gram++) {
    const end = starts[gram + 1];
    for (let level = 0; ;) {
      // The levels up to the lowest count above `level` all have the same holders, and are added at once.
      let held = 0;
      let lowest = 0x3fffffff;
      for (let entry = starts[gram]; entry < end; entry++) {
        if (counts[entry] <= level) continue;
        members[held++] = holders[entry];
        if (counts[entry] < lowest) lowest = counts[entry];
      }
      if (held < 2) break;
      const features = lowest - level;
      level = lowest;
      if (2 * held <= texts) {
        addToPairs(matches, members, held, features);
        continue;
      }
      common += features;
      for (let text = 0, member = 0, other = 0; other < texts - held; text++) {
        if (member < held && members[member] === text) member++;
        else lacked[(others[other++] = text)] += features;
      }
      addToPairs(matches, others, texts - held, features);
    }
  }
  for (let i = 0; i < texts; i++) {
    const row = rowStart(i);
    for (let j = 0; j < i; j++) matches[row + j] += common - lacked[i] - lacked[j];
    matches[row + i] = index.total(i);
  }
}

function addToPairs(matches: Int32Array, texts: Int32Array, size: number, amount: number): void {
  for (let a = 1; a < size; a++) {
    const row = rowStart(texts[a]);
    for (let b = 0; b < a; b++) matches[row + texts[b]] += amount;
  }
}
