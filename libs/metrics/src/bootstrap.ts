// Bootstrap resampling (Koehn, 2004), with sacrebleu's percentiles and its form of the paired test.
import { type Scores, Statistics } from './statistics.js';

export const RESAMPLES = 1000;

/**
 * Up to this many rows are resampled one by one. Each further row is added to a random one of them, and these
 * groups are resampled. A sum over random groups has the variance of a sum over rows, give or take sqrt(2 / GROUPS), which is
 * less than the noise of the resamples; and neither time nor memory grows with the corpus.
 */
const GROUPS = 4096;

export type ByMetric<T> = Record<keyof Scores, T>;
export type Interval = [low: number, high: number];

export function byMetric<T>(valueOf: (metric: keyof Scores) => T): ByMetric<T> {
  return { bleu: valueOf('bleu'), chrf: valueOf('chrf'), score: valueOf('score') };
}

/** Integers below a bound, from a counter through MurmurHash3's finaliser. */
function randomIndices(seed: number): (bound: number) => number {
  let counter = seed;
  return (bound) => {
    let bits = (counter = (counter + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return Math.floor((((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * bound);
  };
}

const WIDTH = new Statistics().vector.length;

/** Sums the groups that `pick` names, as many as there are. Statistics are whole numbers, so any order gives the same sum. */
function sumOf(groups: Float64Array, count: number, pick: (turn: number) => number, sum: Float64Array): void {
  sum.fill(0);
  let turn = 0;
  // Four at a time, which spares three in four of the writes.
  for (; turn + 4 <= count; turn += 4) {
    const a = WIDTH * pick(turn);
    const b = WIDTH * pick(turn + 1);
    const c = WIDTH * pick(turn + 2);
    const d = WIDTH * pick(turn + 3);
    for (let i = 0; i < WIDTH; i++) sum[i] += groups[a + i] + groups[b + i] + groups[c + i] + groups[d + i];
  }
  for (; turn < count; turn++) {
    const at = WIDTH * pick(turn);
    for (let i = 0; i < WIDTH; i++) sum[i] += groups[at + i];
  }
}

/** A corpus's statistics. The seeds are fixed, so two systems on the same rows get the same resamples. */
export class CorpusStatistics {
  /** Each group's vector, one after another. */
  private readonly groups = new Float64Array(GROUPS * WIDTH);
  private count = 0;
  private readonly randomGroup = randomIndices(1);
  /** Kept until a row is added, since an interval and a comparison need the same ones. */
  private resamples?: Scores[];

  add({ vector }: Statistics): void {
    const at = WIDTH * (this.count < GROUPS ? this.count++ : this.randomGroup(GROUPS));
    for (let i = 0; i < WIDTH; i++) this.groups[at + i] += vector[i];
    this.resamples = undefined;
  }

  scores(): Scores {
    return this.scoreGroups(new Statistics(), (group) => group);
  }

  resample(): readonly Scores[] {
    const draw = randomIndices(2);
    const [sum, pick] = [new Statistics(), () => draw(this.count)];
    return (this.resamples ??= Array.from({ length: RESAMPLES }, () => this.scoreGroups(sum, pick)));
  }

  private scoreGroups(sum: Statistics, pick: (turn: number) => number): Scores {
    sumOf(this.groups, this.count, pick, sum.vector);
    return sum.scores('corpus');
  }
}

/** The central 95% of the values. */
export function intervalOf(values: number[]): Interval {
  const sorted = Float64Array.from(values).sort();
  const tail = Math.floor(sorted.length / 40);
  return [sorted[tail], sorted[sorted.length - 1 - tail]];
}

/** How often the resampled differences, centred on their mean, are as large as the observed one. */
export function pValueOf(differences: number[], observed: number): number {
  // sacrebleu's strict comparison gives two identical systems its lowest p-value; no difference is no evidence.
  if (observed === 0) return 1;
  const sizes = differences.map(Math.abs);
  const mean = sizes.reduce((sum, size) => sum + size, 0) / sizes.length;
  return (sizes.filter((size) => size - mean > Math.abs(observed)).length + 1) / (sizes.length + 1);
}
