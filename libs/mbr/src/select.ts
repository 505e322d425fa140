// Minimum Bayes risk selection (Kumar and Byrne, 2004; Eikema and Aziz, 2020): exact, over all pairs of distinct texts.
import type { Draw } from './draw.js';
import { Pool, type SelectOptions } from './pool.js';
import type { Term } from './utility.js';

/** A distinct text, with the fields of its first sound draw, or else of its first. */
export interface Candidate extends Draw {
  count: number;
  /** The mean score against every other draw, from 0 to 100. Null in a pool of one draw. */
  utility: number | null;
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
    groups.map(({ draw }) => draw),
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
    const { text, logProb, tokens, from, scores } = groups[i].draw;
    const utility = draws.length > 1 ? utilities[i] : null;
    return { text, count: groups[i].count, utility, logProb, tokens, from, scores, unsound: isUnsound(i) };
  });
  const winner = candidates.at(0);
  return {
    candidates,
    confidence: !winner || winner.unsound ? 0 : Math.min(1, Math.max(0, winner.utility ?? 0) / 100),
  };
}

/** For each term, the utility that it alone gives each of some distinct candidates. */
export function utilitiesByTerm(candidates: (Draw & { count: number })[], terms: Term[], options: SelectOptions) {
  const pool = new Pool(candidates, options);
  return terms.map((term) => meanScores(pool.term(term), candidates));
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
function meanScores(scores: Float64Array, groups: { count: number }[]): number[] {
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
