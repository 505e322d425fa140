import { isControl } from './added-tokens.js';

export type Vocabulary = [piece: string, score: number][];

/** Below the rarest piece by this much, as in SentencePiece. */
const unknownPenalty = 10;

/** The unigram model of Kudo (2018): a word's likeliest cut into pieces, by Viterbi search. */
export class Unigram {
  private readonly ids = new Map<string, number>();
  private readonly longest: number;
  private readonly unknownScore: number;

  constructor(private readonly vocabulary: Vocabulary) {
    let longest = 2;
    let lowest = Infinity;
    for (let id = 0; id < vocabulary.length; id++) {
      const [piece, score] = vocabulary[id];
      if (!isControl(piece)) this.ids.set(piece, id);
      longest = Math.max(longest, piece.length);
      lowest = Math.min(lowest, score);
    }
    this.longest = longest;
    this.unknownScore = lowest - unknownPenalty;
  }

  idOf(piece: string): number | undefined {
    return this.ids.get(piece);
  }

  /** The ids of the pieces, and as a string each run of characters that no piece covers. */
  cut(word: string): (number | string)[] {
    // The best path to each position: its score, its last piece (-1 if unknown) and where that piece starts.
    const scores = Array<number>(word.length + 1).fill(-Infinity);
    const lastIds = scores.map(() => -1);
    const starts = scores.map(() => 0);
    scores[0] = 0;
    for (let start = 0, width; start < word.length; start += width) {
      width = word.codePointAt(start)! > 0xffff ? 2 : 1;
      for (let end = start + width; end <= Math.min(word.length, start + this.longest); end++) {
        const id = this.ids.get(word.slice(start, end));
        if (id === undefined && end > start + width) continue;
        const score = scores[start] + (id === undefined ? this.unknownScore : this.vocabulary[id][1]);
        if (score <= scores[end]) continue;
        scores[end] = score;
        lastIds[end] = id ?? -1;
        starts[end] = start;
      }
    }
    const parts: (number | string)[] = [];
    for (let end = word.length, start; end > 0; end = start) {
      start = starts[end];
      while (lastIds[end] < 0 && start > 0 && lastIds[start] < 0) start = starts[start];
      parts.push(lastIds[end] < 0 ? word.slice(start, end) : lastIds[end]);
    }
    return parts.reverse();
  }
}
