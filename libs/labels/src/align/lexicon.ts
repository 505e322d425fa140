// IBM Model 1 (Brown et al., 1993): how likely a source word is beside a target word, learnt from the rows themselves.
import type { Side, Word } from './side.js';

/** A target word counts as seen this often beside the source language at large. */
const smoothing = 4;
/** The probability of a name or a number beside its like. */
const ofLike = 0.4;
/** The share of source words that no target word accounts for. */
export const unexplained = 0.25;

/** How often a target word accounted for any source word, and for each. */
interface Tally {
  total: number;
  sources: Map<number, number>;
}

class Counts {
  readonly targets = new Map<number, Tally>();

  add(target: number, source: number, count: number): void {
    let tally = this.targets.get(target);
    if (!tally) this.targets.set(target, (tally = { total: 0, sources: new Map() }));
    tally.total += count;
    tally.sources.set(source, (tally.sources.get(source) ?? 0) + count);
  }
}

export interface Row {
  source: Side;
  target: Side;
}

/** The words of a source and a target that are taken to translate each other. */
export type WordRanges = Record<keyof Row, [from: number, to: number]>;

/** Each row is judged by the counts of the others alone, or it would only confirm its last alignment. */
export class Lexicon {
  private readonly stems: Record<keyof Row, number[]>[];
  private readonly frequencies: Int32Array;
  private readonly sourceWords: number;
  private learnt = { all: new Counts(), byRow: [] as Counts[] };
  private next = { all: new Counts(), byRow: [] as Counts[] };

  constructor(private readonly rows: Row[]) {
    const ids = new Map<string, number>();
    const idOf = ({ stem }: Word) => ids.getOrInsert(stem, ids.size);
    this.stems = rows.map(({ source, target }) => ({ source: source.words.map(idOf), target: target.words.map(idOf) }));
    const all = this.stems.flatMap(({ source }) => source);
    this.frequencies = new Int32Array(ids.size);
    for (const stem of all) this.frequencies[stem]++;
    this.sourceWords = all.length;
  }

  /** [target word, source word]: how many times likelier the source word is beside that one than anywhere. */
  oddsIn(index: number): Float32Array {
    const [row, { source, target }] = [this.rows[index], this.stems[index]];
    const stems = [...new Set(source)];
    const places = source.map((stem) => stems.indexOf(stem));
    const known = new Map<number, Float64Array>();
    const odds = new Float32Array(target.length * source.length);
    for (const [t, beside] of target.entries()) {
      const learnt = known.getOrInsertComputed(beside, () => this.learntOdds(index, beside, stems));
      const { skeleton } = row.target.words[t];
      for (let s = 0; s < source.length; s++) {
        const isLike = skeleton !== undefined && skeleton === row.source.words[s].skeleton;
        const least = isLike ? Math.min(ofLike / this.shareOf(source[s]), 1000) : -Infinity;
        odds[t * source.length + s] = Math.max(learnt[places[s]], least);
      }
    }
    return odds;
  }

  private shareOf(stem: number): number {
    return this.frequencies[stem] / this.sourceWords;
  }

  /** The odds of each of some source words beside one target word, by the counts of all rows but one. */
  private learntOdds(index: number, beside: number, stems: number[]): Float64Array {
    const [all, own] = [this.learnt.all.targets.get(beside), this.learnt.byRow[index]?.targets.get(beside)];
    const seen = (all?.total ?? 0) - (own?.total ?? 0);
    const odds = new Float64Array(stems.length);
    for (let i = 0; i < stems.length; i++) {
      const stem = stems[i];
      const inAll = all?.sources.get(stem);
      const together = inAll === undefined ? 0 : inAll - (own?.sources.get(stem) ?? 0);
      odds[i] = this.frequencies[stem] === 1 ? 1 : (together / this.shareOf(stem) + smoothing) / (seen + smoothing);
    }
    return odds;
  }

  /** Shares each source word of a row's pairs among the target words that may account for it. */
  count(index: number, odds: Float32Array, pairs: WordRanges[]): void {
    const { source, target } = this.stems[index];
    const own = (this.next.byRow[index] = new Counts());
    for (const {
      source: sources,
      target: [first, end],
    } of pairs)
      for (let s = sources[0]; s < sources[1]; s++) {
        let total = 1;
        for (let t = first; t < end; t++) total += odds[t * source.length + s];
        for (let t = first; t < end; t++) {
          const share = odds[t * source.length + s] / total;
          if (share < 0.01) continue;
          own.add(target[t], source[s], share);
          this.next.all.add(target[t], source[s], share);
        }
      }
  }

  /** Puts what has been counted to use. */
  endRound(): void {
    [this.learnt, this.next] = [this.next, { all: new Counts(), byRow: [] }];
  }
}
