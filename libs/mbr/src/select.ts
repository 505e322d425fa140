// Minimum Bayes risk selection (Kumar and Byrne, 2004; Eikema and Aziz, 2020): exact, over all pairs of distinct texts.
import { Pool, type SelectOptions } from './pool.js';

/** One hypothesis as a search produced it. A pool may hold the same text many times. */
export interface Draw {
  text: string;
  logProb?: number;
  from?: string;
  /** Cut at the length limit, or looping. */
  unsound?: boolean;
}

/** A distinct text. `logProb` and `from` are those of its first sound draw, or else of its first. */
export interface Candidate {
  text: string;
  count: number;
  /** The mean score against every other draw, from 0 to 100. Null in a pool of one draw. */
  utility: number | null;
  logProb?: number;
  from?: string;
  unsound: boolean;
}

export interface Selection {
  /** Best first. */
  candidates: Candidate[];
  /** The winner's utility / 100, and 0 when it has none or is unsound. */
  confidence: number;
}

interface Group {
  draw: Draw;
  count: number;
}

/** Sums in another order differ in their last bits, which must not decide a tie. */
const TIE = 1e-9;

export function select(draws: readonly Draw[], options: SelectOptions = {}): Selection {
  const groups = groupByText(draws);
  const pool = new Pool(
    groups.map(({ draw }) => draw.text),
    options,
  );
  const utilities = meanScores(pool.scores(), groups);
  let chrf: number[] | undefined;
  const tieBreakers = () => (chrf ??= meanScores(pool.term('chrf'), groups));
  const isUnsound = (i: number) => groups[i].draw.unsound ?? false;
  const isEmpty = (i: number) => pool.texts[i].trim() === '';

  const ranking = [...groups.keys()].sort(
    (a, b) =>
      Number(isUnsound(a)) - Number(isUnsound(b)) ||
      higherFirst(utilities, a, b) ||
      higherFirst(tieBreakers(), a, b) ||
      Number(isEmpty(a)) - Number(isEmpty(b)) ||
      a - b,
  );
  const candidates = ranking.map((i): Candidate => {
    const { text, logProb, from } = groups[i].draw;
    const utility = draws.length > 1 ? utilities[i] : null;
    return { text, count: groups[i].count, utility, logProb, from, unsound: isUnsound(i) };
  });
  const winner = candidates.at(0);
  return { candidates, confidence: !winner || winner.unsound ? 0 : Math.min(1, (winner.utility ?? 0) / 100) };
}

function groupByText(draws: readonly Draw[]): Group[] {
  const groups = new Map<string, Group>();
  for (const draw of draws) {
    const group = groups.get(draw.text) ?? { draw, count: 0 };
    if (group.draw.unsound && !draw.unsound) group.draw = draw;
    group.count++;
    groups.set(draw.text, group);
  }
  return [...groups.values()];
}

/** Each text's mean score against the other draws, which include all but one of its own. */
function meanScores(scores: Float64Array, groups: Group[]): number[] {
  const others = groups.reduce((sum, { count }) => sum + count, -1);
  return groups.map((_, i) => {
    let sum = 0;
    for (let j = 0; j < groups.length; j++) sum += (groups[j].count - Number(i === j)) * scores[i * groups.length + j];
    return others > 0 ? sum / others : 0;
  });
}

function higherFirst(values: number[], a: number, b: number): number {
  return Math.abs(values[a] - values[b]) > TIE ? values[b] - values[a] : 0;
}
