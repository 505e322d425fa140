// The ways to cut one row into pairs, in order, scored by lengths (Gale and Church, 1993), words and likely boundaries.
import { type Row, unexplained } from './lexicon.js';

/** A cut in the source with one in the target. `before` and `after` are the best scores of the paths on either side. */
export interface Node {
  source: number;
  target: number;
  before: number;
  after: number;
  /** The last pair of the best path here. A path that starts here has none. */
  best?: Edge;
}

/** A pair. `evidence` is the part of its score that its words give, in log-odds. */
export interface Edge {
  from: Node;
  to: Node;
  score: number;
  evidence: number;
}

export interface Lengths {
  /** A target's usual bytes for each of its source's. */
  ratio: number;
  /** The most bytes in a segment that a model will be given. */
  segmentBytes: number;
}

const weights = {
  words: 0.5,
  /** A source's cues were fitted with no translation to go by, and count for less beside one. */
  sourceCue: 0.7,
  eachPair: 3,
  /** The usual spread of the log of a pair's ratio of lengths, and what it costs to be that far out. */
  spread: 0.2,
  length: 4,
  /** For text at the start or the end of a side that has no counterpart: once, and for each byte. */
  leftOut: 10,
  leftOutByte: 0.03,
  overSize: 0.03,
  model: 0.5,
};

/** Beyond this ratio of their lengths, either way, two texts cannot translate each other. */
const widestRatio = Math.E;
const beamWidth = 12;
const longestTarget = 1500;
/** A path that scores this much less than the best is not worth a model's opinion. */
const widestMargin = 7;
const rivalsOfPair = 5;

/** A target's length over the usual one for its source. Short texts vary more, which the added bytes allow for. */
const ratioOf = (source: number, target: number, { ratio }: Lengths) => (target + 12) / (ratio * source + 12);
const leavingCost = (bytes: number) => (bytes > 0 ? weights.leftOut + weights.leftOutByte * bytes : 0);

/** The log-odds that a range of target cuts gives each source word, worked out as they are asked for. */
class WordEvidence {
  /** [target words, source word]: the odds summed over the first so many target words. */
  private readonly sums: Float64Array;
  private readonly known: Float64Array;
  private first = 0;
  private end = 0;

  constructor(
    private readonly row: Row,
    odds: Float32Array,
  ) {
    const width = row.source.words.length;
    const sums = (this.sums = new Float64Array(odds.length + width));
    for (let at = 0; at < odds.length; at++) sums[at + width] = sums[at] + odds[at];
    this.known = new Float64Array(width);
  }

  setRange(from: number, to: number): void {
    this.first = this.row.target.cuts[from].words;
    this.end = this.row.target.cuts[to].words;
    this.known.fill(NaN);
  }

  of(word: number): number {
    const { known, sums, first, end } = this;
    if (Number.isNaN(known[word])) {
      const width = known.length;
      const mean = end > first ? (sums[end * width + word] - sums[first * width + word]) / (end - first) : 1;
      known[word] = Math.log(unexplained + (1 - unexplained) * mean);
    }
    return known[word];
  }
}

/**
 * A beam search along the target. It gives the best path's last node, which may lie before the end, and the pairs that
 * came within `margin` of the best way to their end. The best path is the same for any margin.
 */
export function searchRow(
  row: Row,
  odds: Float32Array,
  lengths: Lengths,
  margin = widestMargin,
): { last?: Node; edges: Edge[] } {
  const [sources, targets] = [row.source.cuts, row.target.cuts];
  const words = new WordEvidence(row, odds);
  const columns = targets.map(() => new Map<number, Node>());
  /** [target cut, source cut]: each node's `before`, since most pairs lose without their node being needed. */
  const befores = new Float64Array(targets.length * sources.length).fill(-Infinity);
  const edges: Edge[] = [];
  const start = (source: number, target: number, before: number) => {
    if (before > -Infinity) columns[target].set(source, { source, target, before, after: -Infinity, best: undefined });
  };

  /** Tries each pair from a node to the target's cut `end`. */
  const extend = (from: Node, end: number) => {
    const targetBytes = targets[end].bytes - targets[from.target].bytes;
    let evidence = 0;
    for (let source = from.source + 1; source < sources.length; source++) {
      const sourceBytes = sources[source].bytes - sources[from.source].bytes;
      const ratio = ratioOf(sourceBytes, targetBytes, lengths);
      if (ratio < 1 / widestRatio) break;
      for (let word = sources[source - 1].words; word < sources[source].words; word++) evidence += words.of(word);
      if (ratio > widestRatio) continue;
      const place = end * sources.length + source;
      const gains =
        weights.words * evidence + weights.sourceCue * sources[source].gain + targets[end].gain + weights.eachPair;
      // The costs take two logarithms, which a pair that loses without them is spared.
      if (from.before + gains < befores[place] - margin) continue;
      const score =
        gains -
        weights.length * Math.log(1 + (Math.log(ratio) / weights.spread) ** 2 / 4) -
        weights.overSize * Math.max(0, sourceBytes - lengths.segmentBytes);
      if (from.before + score < befores[place] - margin) continue;
      let to = columns[end].get(source);
      if (!to)
        columns[end].set(source, (to = { source, target: end, before: -Infinity, after: -Infinity, best: undefined }));
      const edge = { from, to, score, evidence };
      if (from.before + score > to.before) {
        to.before = befores[place] = from.before + score;
        to.best = edge;
      }
      edges.push(edge);
    }
  };

  sources.slice(0, -1).forEach(({ bytes, gain }, source) => start(source, 0, Math.min(0, gain) - leavingCost(bytes)));
  let ending: { last?: Node; score: number } = { score: -Infinity };
  for (const [target, { bytes, gain }] of targets.entries()) {
    for (const node of columns[target].values()) {
      const [sourceLeft, targetLeft] = [
        sources.at(-1)!.bytes - sources[node.source].bytes,
        targets.at(-1)!.bytes - bytes,
      ];
      if (!node.best || (sourceLeft > 0 && targetLeft > 0)) continue;
      const score = node.before - leavingCost(sourceLeft) - leavingCost(targetLeft);
      if (score > ending.score) ending = { last: node, score };
    }
    if (target > 0 && gain > 0) start(0, target, -leavingCost(bytes));
    const width = target === 0 ? Infinity : beamWidth;
    const open = [...columns[target].values()].sort((a, b) => b.before - a.before).slice(0, width);
    for (let end = target + 1; end < targets.length; end++) {
      const targetBytes = targets[end].bytes - bytes;
      if (end > target + 1 && targetBytes > Math.min(longestTarget, 2 * lengths.ratio * lengths.segmentBytes)) break;
      words.setRange(target, end);
      for (const from of open) extend(from, end);
    }
  }
  return { last: ending.last, edges };
}

export function pathTo(last?: Node): Edge[] {
  const path: Edge[] = [];
  for (let edge = last?.best; edge; edge = edge.from.best) path.push(edge);
  return path.reverse();
}

/** The pairs of the paths that are nearly as good as the best and have the same ends, in the order of `edges`. */
export function rivalsIn(edges: Edge[], last: Node): Edge[] {
  const path = pathTo(last);
  last.after = 0;
  for (const { from, to, score } of edges.toReversed()) from.after = Math.max(from.after, score + to.after);
  const lossOf = ({ from, to, score }: Edge) => last.before - (from.before + score + to.after);
  const near = edges.filter((edge) => lossOf(edge) < widestMargin);
  const kept = new Set([
    ...path,
    ...near.toSorted((a, b) => lossOf(a) - lossOf(b)).slice(0, rivalsOfPair * path.length),
  ]);
  return near.filter((edge) => kept.has(edge));
}

/** The best path between the same ends through `rivals` alone, once each has a model's log-probability too. */
export function rescore(rivals: Edge[], last: Node, logProbOf: (edge: Edge) => number): Edge[] {
  const first = pathTo(last)[0].from;
  for (const { from, to } of rivals) from.before = to.before = -Infinity;
  first.before = 0;
  for (const edge of rivals) {
    const score = edge.from.before + edge.score + weights.model * logProbOf(edge);
    if (score > edge.to.before) [edge.to.before, edge.to.best] = [score, edge];
  }
  return pathTo(last);
}
