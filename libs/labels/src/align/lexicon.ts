// IBM Model 1 (Brown et al., 1993): how likely a source word is beside a target word, learnt from the rows themselves.
import type { Side, Word } from './side.js';

/** A target word counts as seen this often beside the source language at large. */
const smoothing = 4;
/** The probability of a name or a number beside its like. */
const ofLike = 0.4;
/** The share of source words that no target word accounts for. */
export const unexplained = 0.25;

class Counts {
  readonly pairs = new Map<number, number>();
  readonly targets = new Map<number, number>();

  add(pair: number, target: number, count: number): void {
    this.pairs.set(pair, (this.pairs.get(pair) ?? 0) + count);
    this.targets.set(target, (this.targets.get(target) ?? 0) + count);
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
  private readonly ids = new Map<string, number>();
  private readonly stems: Record<keyof Row, number[]>[];
  private readonly frequencies: number[] = [];
  private readonly sourceWords: number;
  private learnt = { all: new Counts(), byRow: [] as Counts[] };
  private next = { all: new Counts(), byRow: [] as Counts[] };

  constructor(private readonly rows: Row[]) {
    const idOf = ({ stem }: Word) => this.ids.get(stem) ?? this.ids.set(stem, this.ids.size).size - 1;
    this.stems = rows.map(({ source, target }) => ({ source: source.words.map(idOf), target: target.words.map(idOf) }));
    const all = this.stems.flatMap(({ source }) => source);
    for (const stem of all) this.frequencies[stem] = (this.frequencies[stem] ?? 0) + 1;
    this.sourceWords = all.length;
  }

  /** [target word, source word]: how many times likelier the source word is beside that one than anywhere. */
  oddsIn(index: number): Float32Array {
    const [row, { source, target }] = [this.rows[index], this.stems[index]];
    const [{ all }, own] = [this.learnt, this.learnt.byRow[index] ?? new Counts()];
    const odds = new Float32Array(target.length * source.length);
    target.forEach((beside, t) => {
      const seen = (all.targets.get(beside) ?? 0) - (own.targets.get(beside) ?? 0);
      const { skeleton } = row.target.words[t];
      source.forEach((stem, s) => {
        const [pair, anywhere] = [beside * this.ids.size + stem, this.frequencies[stem] / this.sourceWords];
        const together = all.pairs.has(pair) ? all.pairs.get(pair)! - (own.pairs.get(pair) ?? 0) : 0;
        const learnt = this.frequencies[stem] === 1 ? 1 : (together / anywhere + smoothing) / (seen + smoothing);
        const isLike = skeleton !== undefined && skeleton === row.source.words[s].skeleton;
        odds[t * source.length + s] = isLike ? Math.max(learnt, Math.min(ofLike / anywhere, 1000)) : learnt;
      });
    });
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
          for (const counts of [own, this.next.all])
            counts.add(target[t] * this.ids.size + source[s], target[t], share);
        }
      }
  }

  /** Puts what has been counted to use. */
  endRound(): void {
    [this.learnt, this.next] = [this.next, { all: new Counts(), byRow: [] }];
  }
}
