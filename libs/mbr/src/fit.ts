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

/** The pools' utilities in one list, by pool, candidate and term, since a fit goes through them hundreds of times. */
function flatten(pools: TermPool[]): Float64Array {
  return Float64Array.from(
    pools.flatMap(({ texts, utilities }) => texts.flatMap((_, i) => utilities.map((own) => own[i]))),
  );
}

/** The best of `count` candidates, whose utilities start at `at`. */
function winnerOf(utilities: Float64Array, at: number, count: number, weights: Float64Array): number {
  let winner = 0;
  let best = -Infinity;
  for (let i = 0; i < count; i++) {
    let utility = 0;
    for (let term = 0; term < weights.length; term++) utility += weights[term] * utilities[at++];
    if (utility > best + 1e-9) {
      winner = i;
      best = utility;
    }
  }
  return winner;
}

export function translationOf(row: ReferencedRow, weights: number[]): string {
  const typed = Float64Array.from(weights);
  return row.join(row.pools.map((pool) => pool.texts[winnerOf(flatten([pool]), 0, pool.texts.length, typed)]));
}

/** Gives the rows' score under any weights. Only a row whose winners differ from the last call's is counted again. */
function corpusScorer(rows: ReferencedRow[], measure: (row: ReferencedRow, winners: Int32Array) => Float64Array) {
  const pools = rows.flatMap((row) => row.pools);
  const utilities = flatten(pools);
  const sizes = Int32Array.from(pools, ({ texts }) => texts.length);
  const poolCounts = Int32Array.from(rows, (row) => row.pools.length);
  const winners = new Int32Array(pools.length);
  const sum = new Statistics();
  const counted: Float64Array[] = [];
  // Statistics are whole numbers, so taking one away again is exact.
  const recount = (row: number, vector: Float64Array) => {
    for (let i = 0; i < vector.length; i++) sum.vector[i] += vector[i] - (counted[row]?.[i] ?? 0);
    counted[row] = vector;
  };
  return (given: number[]): number => {
    const weights = Float64Array.from(given);
    for (let row = 0, pool = 0, at = 0; row < rows.length; row++) {
      const first = pool;
      let hasChanged = row === counted.length;
      for (; pool < first + poolCounts[row]; pool++) {
        const winner = winnerOf(utilities, at, sizes[pool], weights);
        hasChanged ||= winner !== winners[pool];
        winners[pool] = winner;
        at += sizes[pool] * weights.length;
      }
      if (hasChanged) recount(row, measure(rows[row], winners.subarray(first, pool)));
    }
    return sum.scores('corpus').score;
  };
}

export class WeightFitter {
  /** Each row's statistics by its winners, since most weights give choices that were seen before. */
  private readonly known = new Map<ReferencedRow, Map<string | number, Float64Array>>();

  /** `signed` says which terms may count against a candidate. */
  constructor(
    private readonly signed: boolean[],
    private readonly tokenize?: TokenizerName,
  ) {}

  /** Takes the one change that gains most, again and again, so that a weight moves only on evidence. */
  fit(rows: ReferencedRow[], start: number[]): number[] {
    const scales = scalesOf(
      rows.flatMap(({ pools }) => pools),
      start.length,
    );
    const scoreOf = corpusScorer(rows, (row, winners) => this.measure(row, winners));
    let best = { weights: start, score: scoreOf(start) };
    for (let last; last !== best;) {
      last = best;
      for (const [term, scale] of scales.entries())
        for (const size of this.signed[term] ? grid.flatMap((one) => [one, -one]) : grid) {
          const weights = last.weights.with(term, Number((size * scale).toPrecision(2)));
          const score = weights.some((weight) => weight !== 0) ? scoreOf(weights) : 0;
          if (score > Math.max(best.score, last.score + leastGain)) best = { weights, score };
        }
    }
    return best.weights;
  }

  private measure(row: ReferencedRow, winners: Int32Array): Float64Array {
    const own = this.known.get(row) ?? this.known.set(row, new Map()).get(row)!;
    const key = winners.length === 1 ? winners[0] : winners.join();
    if (!own.has(key)) {
      const translation = row.join(row.pools.map(({ texts }, pool) => texts[winners[pool]]));
      own.set(key, new Statistics().measure(translation, [row.reference], this.tokenize ?? '13a').vector);
    }
    return own.get(key)!;
  }
}

/** Scores from outside come on any scale, so a term's grid is set by how far it tells candidates apart, against the first term. */
function scalesOf(pools: TermPool[], terms: number): number[] {
  const spreads = Array.from({ length: terms }, (_, term) =>
    pools.reduce((sum, { utilities }) => sum + Math.max(...utilities[term]) - Math.min(...utilities[term]), 0),
  );
  return spreads.map((spread) => (spread > 0 ? spreads[0] / spread : 0));
}
