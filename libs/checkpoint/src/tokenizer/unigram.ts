import type { IsControl } from './added-tokens.js';

export type Vocabulary = [piece: string, score: number][];

/** Below the rarest piece by this much, as in SentencePiece. */
const unknownPenalty = 10;

/** A number for the two code units at a place. Different pairs may share one. */
const openingOf = (text: string, at: number) => (text.charCodeAt(at) << 14) ^ text.charCodeAt(at + 1);

/** The unigram model of Kudo (2018): a word's likeliest cut into pieces, by Viterbi search. */
export class Unigram {
  private readonly ids = new Map<string, number>();
  /** The length of the longest piece with each opening. */
  private readonly longest = new Map<number, number>();
  private readonly unknownScore: number;

  /** SentencePiece keeps a path's score in float32, which decides near ties, so its `round` is Math.fround. */
  constructor(
    private readonly vocabulary: Vocabulary,
    isControl: IsControl,
    private readonly round = (score: number) => score,
  ) {
    let lowest = Infinity;
    for (let id = 0; id < vocabulary.length; id++) {
      const [piece, score] = vocabulary[id];
      if (!isControl(piece)) this.ids.set(piece, id);
      this.longest.set(openingOf(piece, 0), Math.max(this.longest.get(openingOf(piece, 0)) ?? 2, piece.length));
      lowest = Math.min(lowest, score);
    }
    this.unknownScore = lowest - unknownPenalty;
  }

  /** The ids of the pieces, and as a string each run of characters that no piece covers. */
  cut(word: string): (number | string)[] {
    // The best path to each position: its score, its last piece (-1 if unknown) and where that piece starts.
    // Typed arrays would take longer to make than a word takes to cut.
    const filled = (value: number) => Array<number>(word.length + 1).fill(value);
    const [scores, lastIds, starts] = [filled(-Infinity), filled(-1), filled(0)];
    scores[0] = 0;
    for (let start = 0, width; start < word.length; start += width) {
      width = word.codePointAt(start)! > 0xffff ? 2 : 1;
      const last = Math.min(word.length, start + Math.max(width, this.longest.get(openingOf(word, start)) ?? 1));
      for (let end = start + width; end <= last; end++) {
        const id = this.ids.get(word.slice(start, end));
        if (id === undefined && end > start + width) continue;
        const score = scores[start] + (id === undefined ? this.unknownScore : this.vocabulary[id][1]);
        if (score <= scores[end] && scores[end] > -Infinity) continue;
        scores[end] = this.round(score);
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
