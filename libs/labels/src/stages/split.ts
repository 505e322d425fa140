import type { HeldOut } from '../overlap/held-out.js';
import { lettersOf } from '../overlap/letters.js';
import type { Counts } from '../pseudo/filters.js';
import type { LabelledPair } from '../records.js';
import { SeededRandom } from '../synthetic/random.js';
import { byTablet } from '../tablets.js';

/** Every pair of a share of the tablets, and of at least one. The choice does not depend on the order of the rows. */
export function drawValidation(pairs: LabelledPair[], share: number, seed: number): LabelledPair[] {
  const tablets = [...byTablet(pairs)].map(([id, own]) => ({
    own,
    lot: new SeededRandom(['validation', seed, id]).next(),
  }));
  const count = share === 0 ? 0 : Math.max(1, Math.round(tablets.length * share));
  return tablets
    .sort((a, b) => a.lot - b.lot)
    .slice(0, count)
    .flatMap(({ own }) => own);
}

/** The pairs that have nothing to do with a held-out set. The others are counted. */
export function clearOf(heldOut: HeldOut, pairs: LabelledPair[], { removed }: Counts): LabelledPair[] {
  return [...byTablet(pairs)].flatMap(([tablet, own]) => {
    if (heldOut.hasTablet(tablet)) {
      removed.excludedTablet += own.length;
      return [];
    }
    const overlaps = heldOut.overlapping(own.map(({ source }) => lettersOf(source)));
    const clear = own.filter(({ translation }, i) => !overlaps[i] && !heldOut.hasTranslation(translation));
    removed.excludedText += own.length - clear.length;
    return clear;
  });
}
