// Fits a utility's weights to references by coordinate ascent on the corpus score, as in minimum error rate training (Och, 2003).
import { Statistics, type TokenizerName } from '#metrics';

/** A segment's candidates that may win, with a list of their utilities for each term. */
export interface TermPool {
  texts: string[];
  utilities: number[][];
}

export interface ReferencedRow {
  pools: TermPool[];
  /** The row's translation from a text of each pool. */
  join(texts: string[]): string;
  reference: string;
}

/** The weights that are tried for each term, beside a first term of 1. */
const grid = [0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2.5, 4];
/** Smaller gains are noise, and chasing them costs on new text. */
const leastGain = 0.05;

function winnerOf({ texts, utilities }: TermPool, weights: number[]): number {
  let [winner, best] = [0, -Infinity];
  for (let i = 0; i < texts.length; i++) {
    let utility = 0;
    for (let term = 0; term < weights.length; term++) utility += weights[term] * utilities[term][i];
    if (utility > best + 1e-9) [winner, best] = [i, utility];
  }
  return winner;
}

export const translationOf = (row: ReferencedRow, weights: number[]): string =>
  row.join(row.pools.map((pool) => pool.texts[winnerOf(pool, weights)]));

export class WeightFitter {
  /** Each row's statistics by its winners, since most weights give choices that were seen before. */
  private readonly known = new Map<ReferencedRow, Map<string, Float64Array>>();

  /** `signed` says which terms may count against a candidate. */
  constructor(
    private readonly signed: boolean[],
    private readonly tokenize?: TokenizerName,
  ) {}

  /** Takes the one change that gains most, again and again, so that a weight moves only on evidence. */
  fit(rows: ReferencedRow[], start: number[]): number[] {
    const scales = start.map((_, term) => scaleOf(rows, term));
    let best = { weights: start, score: this.score(rows, start) };
    for (let last; last !== best;) {
      last = best;
      for (const [term, scale] of scales.entries())
        for (const size of this.signed[term] ? grid.flatMap((one) => [one, -one]) : grid) {
          const weights = last.weights.with(term, Number((size * scale).toPrecision(2)));
          const score = weights.some((weight) => weight !== 0) ? this.score(rows, weights) : 0;
          if (score > Math.max(best.score, last.score + leastGain)) best = { weights, score };
        }
    }
    return best.weights;
  }

  private score(rows: ReferencedRow[], weights: number[]): number {
    const sum = new Statistics();
    for (const row of rows) {
      const own = this.known.get(row) ?? this.known.set(row, new Map()).get(row)!;
      const key = row.pools.map((pool) => winnerOf(pool, weights)).join();
      if (!own.has(key))
        own.set(
          key,
          new Statistics().measure(translationOf(row, weights), [row.reference], this.tokenize ?? '13a').vector,
        );
      const vector = own.get(key)!;
      for (let i = 0; i < vector.length; i++) sum.vector[i] += vector[i];
    }
    return sum.scores('corpus').score;
  }
}

/** Scores from outside come on any scale, so a term's grid is set by how far it tells candidates apart, against the first term. */
function scaleOf(rows: ReferencedRow[], term: number): number {
  const spread = (of: number) =>
    rows
      .flatMap(({ pools }) => pools)
      .reduce((sum, { utilities }) => sum + Math.max(...utilities[of]) - Math.min(...utilities[of]), 0);
  const own = spread(term);
  return own > 0 ? spread(0) / own : 0;
}
