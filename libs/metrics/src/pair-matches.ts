import type { NgramIndex } from './ngram-index.js';

/** Where the pairs (i, 0) to (i, i) begin in a packed lower triangle. */
export const rowStart = (i: number): number => (i * (i + 1)) >> 1;

/** Kept between calls: allocating a typed array costs as much as counting a small pool's order. */
let scratch = Array.from({ length: 4 }, () => new Int32Array(0));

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
  if (scratch[0].length < texts) scratch = scratch.map(() => new Int32Array(2 * texts));
  const [members, remaining, others, lacked] = scratch;
  lacked.fill(0, 0, texts);
  let common = 0;
  for (let gram = 0; gram < size; gram++) {
    let held = 0;
    for (let entry = starts[gram]; entry < starts[gram + 1]; entry++) {
      members[held] = holders[entry];
      remaining[held++] = counts[entry];
    }
    while (held > 1) {
      // The features up to the lowest count all have the same holders, so they are added at once.
      let features = remaining[0];
      for (let member = 1; member < held; member++) features = Math.min(features, remaining[member]);
      if (2 * held <= texts) {
        addToPairs(matches, members, held, features);
      } else {
        common += features;
        for (let text = 0, member = 0, other = 0; other < texts - held; text++) {
          if (member < held && members[member] === text) member++;
          else lacked[(others[other++] = text)] += features;
        }
        addToPairs(matches, others, texts - held, features);
      }
      let kept = 0;
      for (let member = 0; member < held; member++) {
        if (remaining[member] === features) continue;
        members[kept] = members[member];
        remaining[kept++] = remaining[member] - features;
      }
      held = kept;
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
