// Sentence scores of every text against every other. With m texts, cell i * m + j has text i as the hypothesis and
// text j as the reference. Matches are symmetric, so each pair is counted once and scored both ways.
import { BLEU_ORDERS, bleuOf } from './bleu.js';
import { CHRF_ORDERS, chrfOf, forEachChrfOrder } from './chrf.js';
import { NgramIndex } from './ngram-index.js';
import { countPairMatches, rowStart } from './pair-matches.js';
import { type TokenizerName, tokenizers } from './tokenizers.js';

const index = new NgramIndex();

/** A pool's n-gram totals and pairwise matches, for all of a metric's orders. */
class PoolCounts {
  /** For each text, its number of n-grams by order. */
  readonly totals: Float64Array[];
  private readonly matches: Int32Array;
  private readonly pairs: number;

  constructor(texts: number, orders: number) {
    const totals = new Float64Array(texts * orders);
    this.totals = Array.from({ length: texts }, (_, text) => totals.subarray(text * orders, (text + 1) * orders));
    this.pairs = rowStart(texts);
    this.matches = new Int32Array(orders * this.pairs);
  }

  /** Takes the counts of the order that the index is at. */
  count(order: number): void {
    countPairMatches(index, this.matches.subarray(order * this.pairs, (order + 1) * this.pairs));
    for (let text = 0; text < this.totals.length; text++) this.totals[text][order] = index.total(text);
  }

  /** Fills `matches` for each pair in turn, and asks for its score in both directions. */
  scorePairs(matches: Float64Array, score: (hypothesis: Float64Array, reference: Float64Array) => number) {
    const { totals, pairs, matches: all } = this;
    const texts = totals.length;
    const scores = new Float64Array(texts * texts);
    for (let i = 0, pair = 0; i < texts; i++) {
      for (let j = 0; j <= i; j++, pair++) {
        for (let order = 0; order < matches.length; order++) matches[order] = all[order * pairs + pair];
        scores[i * texts + j] = score(totals[i], totals[j]);
        scores[j * texts + i] = score(totals[j], totals[i]);
      }
    }
    return scores;
  }
}

export function pairwiseBleu(texts: readonly string[], tokenize: TokenizerName): Float64Array {
  const pool = new PoolCounts(texts.length, BLEU_ORDERS);
  index.loadWords(texts.map(tokenizers[tokenize]));
  for (let order = 0; order < BLEU_ORDERS; order++) {
    index.advance();
    pool.count(order);
  }
  const matches = new Float64Array(BLEU_ORDERS);
  return pool.scorePairs(matches, (totals, reference) =>
    bleuOf({ matches, totals, referenceLength: reference[0] }, 'sentence'),
  );
}

export function pairwiseChrf(texts: readonly string[]): Float64Array {
  const pool = new PoolCounts(texts.length, CHRF_ORDERS);
  forEachChrfOrder(index, texts, (order) => pool.count(order));
  const matches = new Float64Array(CHRF_ORDERS);
  return pool.scorePairs(matches, (totals, referenceTotals) => chrfOf({ matches, totals, referenceTotals }));
}
