import type { SampleOptions } from './options.js';
import type { ScoredToken } from './search.js';

export function hasCutOffs({ topK, topP = 1, epsilon }: SampleOptions): boolean {
  return topK !== undefined || topP < 1 || epsilon !== undefined;
}

/**
 * Draws from a row's best tokens after top-k, top-p and epsilon, in that order; the best token always survives.
 * Scores are log-probabilities at the search's temperature. Gives nothing when a token beyond the list could
 * survive, unless the list is `complete`.
 */
export function sampleWithCutOffs(
  best: ScoredToken[],
  options: SampleOptions,
  uniform: number,
  complete: boolean,
): ScoredToken | undefined {
  const { topK, topP = 1, epsilon = 0 } = options;
  if (topK !== undefined && best.length < topK && !complete) return undefined;
  let weights = best.slice(0, topK).map(({ score }) => Math.exp(score));
  const sum = () => weights.reduce((a, b) => a + b, 0);
  let whole = topK !== undefined || complete;
  let total = whole ? sum() : 1;
  if (topP < 1) {
    let kept = 0;
    let mass = 0;
    while (kept < weights.length && mass < topP * total) mass += weights[kept++];
    if (mass < topP * total && !whole) return undefined;
    [weights, total, whole] = [weights.slice(0, kept), mass, true];
  }
  const floor = epsilon * total;
  if (!whole && weights[weights.length - 1] >= floor && total - sum() >= floor) return undefined;
  weights = weights.filter((weight, i) => i === 0 || weight >= floor);
  let left = uniform * sum();
  const drawn = weights.findIndex((weight) => (left -= weight) < 0);
  return best[Math.max(0, drawn)];
}
