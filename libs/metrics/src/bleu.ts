// BLEU (Papineni et al., 2002) with sacrebleu's defaults: four orders and exponential smoothing.

export const BLEU_ORDERS = 4;

/** Additive statistics: a corpus's are the sums of its sentences'. The arrays have an entry for each order. */
export interface BleuStatistics {
  matches: Float64Array;
  /** The hypothesis's n-grams. The first is its length. */
  totals: Float64Array;
  referenceLength: number;
}

/** A sentence leaves out the orders that it is too short to have (effective order). A corpus scores 0 for them. */
export function bleuOf({ matches, totals, referenceLength }: BleuStatistics, level: 'sentence' | 'corpus'): number {
  if (matches[0] === 0) return 0;
  let product = 1;
  let smoothing = 1;
  let orders = 0;
  for (; orders < BLEU_ORDERS && totals[orders] > 0; orders++) {
    product *= (matches[orders] > 0 ? matches[orders] : (smoothing /= 2)) / totals[orders];
  }
  if (orders < BLEU_ORDERS && level === 'corpus') return 0;
  const brevity = totals[0] < referenceLength ? Math.exp(1 - referenceLength / totals[0]) : 1;
  // Two square roots cost a fraction of a power, and this runs for every pair of a pool.
  return 100 * brevity * (orders === 4 ? Math.sqrt(Math.sqrt(product)) : product ** (1 / orders));
}
