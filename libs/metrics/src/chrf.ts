// chrF++ (Popović, 2017) with sacrebleu's defaults: six orders of characters, two of words, and beta 2.
import type { NgramIndex } from './ngram-index.js';
import { chrfWords } from './tokenizers.js';

const CHARACTER_ORDERS = 6;
export const CHRF_ORDERS = CHARACTER_ORDERS + 2;
const BETA_SQUARED = 4;

/** Additive statistics, with an entry for each order: characters first, then words. */
export interface ChrfStatistics {
  matches: Float64Array;
  totals: Float64Array;
  referenceTotals: Float64Array;
}

/** Steps the index through chrF++'s orders for these texts. */
export function forEachChrfOrder(index: NgramIndex, texts: readonly string[], visit: (order: number) => void): void {
  index.loadCharacters(texts);
  for (let order = 0; order < CHRF_ORDERS; order++) {
    if (order === CHARACTER_ORDERS) index.loadWords(texts.map(chrfWords));
    index.advance();
    visit(order);
  }
}

/** Precision and recall are averaged over the orders that both sides have, and then combined. */
export function chrfOf({ matches, totals, referenceTotals }: ChrfStatistics): number {
  let precision = 0;
  let recall = 0;
  let orders = 0;
  for (let order = 0; order < CHRF_ORDERS; order++) {
    if (totals[order] === 0 || referenceTotals[order] === 0) continue;
    precision += matches[order] / totals[order];
    recall += matches[order] / referenceTotals[order];
    orders++;
  }
  if (precision === 0) return 0;
  precision /= orders;
  recall /= orders;
  return 100 * (((1 + BETA_SQUARED) * precision * recall) / (BETA_SQUARED * precision + recall));
}
