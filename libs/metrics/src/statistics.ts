import { BLEU_ORDERS, bleuOf, type BleuStatistics } from './bleu.js';
import { CHRF_ORDERS, chrfOf, type ChrfStatistics, forEachChrfOrder } from './chrf.js';
import { NgramIndex } from './ngram-index.js';
import { type TokenizerName, tokenizers } from './tokenizers.js';

/** BLEU, chrF++ and their geometric mean, each from 0 to 100. */
export interface Scores {
  bleu: number;
  chrf: number;
  score: number;
}

const index = new NgramIndex();

/** Both metrics' statistics as named views of one vector, so that a corpus or a resample is a sum of vectors. */
export class Statistics {
  readonly vector = new Float64Array(3 * CHRF_ORDERS + 2 * BLEU_ORDERS + 1);
  private readonly chrf: ChrfStatistics;
  private readonly bleu: Omit<BleuStatistics, 'referenceLength'>;
  private readonly referenceLength: Float64Array;

  constructor() {
    let end = 0;
    const take = (length: number) => this.vector.subarray(end, (end += length));
    this.chrf = { matches: take(CHRF_ORDERS), totals: take(CHRF_ORDERS), referenceTotals: take(CHRF_ORDERS) };
    this.bleu = { matches: take(BLEU_ORDERS), totals: take(BLEU_ORDERS) };
    this.referenceLength = take(1);
  }

  scores(level: 'sentence' | 'corpus'): Scores {
    const { matches, totals } = this.bleu;
    const bleu = bleuOf({ matches, totals, referenceLength: this.referenceLength[0] }, level);
    const chrf = chrfOf(this.chrf);
    return { bleu, chrf, score: Math.sqrt(bleu * chrf) };
  }

  /** Replaces the statistics with those of one translation. */
  measure(translation: string, references: readonly string[], tokenize: TokenizerName): this {
    if (references.length === 0) throw new RangeError('A translation needs at least one reference to be scored.');
    this.measureBleu([translation, ...references].map(tokenizers[tokenize]));
    this.measureChrf(
      translation,
      references.length === 1 ? references[0] : this.bestReference(translation, references),
    );
    return this;
  }

  /** BLEU takes the references together, and the length of the closest: the shorter of two that are as close. */
  private measureBleu(texts: string[][]): void {
    index.loadWords(texts);
    for (let order = 0; order < BLEU_ORDERS; order++) {
      index.advance();
      this.bleu.matches[order] = clippedMatches();
      this.bleu.totals[order] = index.total(0);
    }
    const [length, ...lengths] = index.lengths;
    this.referenceLength[0] = lengths.reduce((a, b) =>
      (Math.abs(a - length) - Math.abs(b - length) || a - b) < 0 ? a : b,
    );
  }

  private measureChrf(translation: string, reference: string): void {
    const { matches, totals, referenceTotals } = this.chrf;
    forEachChrfOrder(index, [translation, reference], (order) => {
      matches[order] = clippedMatches();
      referenceTotals[order] = index.total(1);
      // sacrebleu does not charge a corpus for n-grams that the row's reference is too short to match.
      totals[order] = referenceTotals[order] > 0 ? index.total(0) : 0;
    });
  }

  /** chrF++ takes the one reference that scores best: the first of equals. */
  private bestReference(translation: string, references: readonly string[]): string {
    const scores = references.map((reference) => {
      this.measureChrf(translation, reference);
      return chrfOf(this.chrf);
    });
    return references[scores.indexOf(Math.max(...scores))];
  }
}

/** The n-grams of the index's first text, each counted at most as often as one of the other texts holds it. */
function clippedMatches(): number {
  const { starts, holders, counts, size } = index;
  let matches = 0;
  for (let gram = 0; gram < size; gram++) {
    const first = starts[gram];
    if (holders[first] !== 0) continue;
    let most = 0;
    for (let entry = first + 1; entry < starts[gram + 1]; entry++) most = Math.max(most, counts[entry]);
    matches += Math.min(counts[first], most);
  }
  return matches;
}
