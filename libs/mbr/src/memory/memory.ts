import { Vectorizer } from './vectorizer.js';

/** A term is common when over this share of the sources hold it. It sets the speed, never the result. */
const COMMON_SHARE = 0.1;

/** Weights are stored in single precision, so a bound may be off by this much. */
const SLACK = 1e-6;

/** Sparse rows: row r has the entries from `starts[r]` up to `starts[r + 1]`. */
interface SparseRows {
  starts: Int32Array;
  columns: Int32Array;
  weights: Float32Array;
}

function sparseRows(rows: number, entries: number): SparseRows {
  return { starts: new Int32Array(rows + 1), columns: new Int32Array(entries), weights: new Float32Array(entries) };
}

/**
 * A translation memory: finds the pair whose source is nearest to a text, by the cosine of their TF-IDF vectors.
 *
 * The search is exact. Rare terms carry most of the weight and few of the entries, and are summed through an inverted
 * index. Common terms can add at most the product of their lengths in the two vectors (Cauchy-Schwarz), so they are
 * read only for the sources that could still win.
 */
export class Memory {
  private readonly targets: string[] = [];
  private readonly vectorizer: Vectorizer;
  private readonly commonAbove: number;
  /** For each rare term, the sources that hold it. */
  private readonly rare: SparseRows;
  /** For each source, its common terms, and the length of that part of its vector. */
  private readonly common: SparseRows;
  private readonly commonLengths: Float64Array;
  /** A query's sums by source, and its common weights by term. */
  private readonly sums: Float64Array;
  private readonly query: Float64Array;

  constructor(pairs: Iterable<{ source: string; target: string }>) {
    const sources: string[] = [];
    for (const { source, target } of pairs) {
      sources.push(source);
      this.targets.push(target);
    }
    this.vectorizer = new Vectorizer(sources);
    this.commonAbove = COMMON_SHARE * sources.length;
    const { frequencies } = this.vectorizer;
    const entries = (common: boolean) =>
      frequencies.reduce((sum, frequency, term) => (this.isCommon(term) === common ? sum + frequency : sum), 0);
    this.rare = sparseRows(frequencies.length, entries(false));
    this.common = sparseRows(sources.length, entries(true));
    this.commonLengths = new Float64Array(sources.length);
    this.sums = new Float64Array(sources.length);
    this.query = new Float64Array(frequencies.length);
    this.index(sources);
  }

  /** The first of equally near pairs wins. A text that shares no n-gram with any source has no nearest. */
  nearest(source: string): { target: string; similarity: number } | undefined {
    const { terms, weights } = this.vectorizer.vectorOf(source);
    let squares = 0;
    this.sums.fill(0);
    for (const [i, term] of terms.entries()) {
      if (this.isCommon(term)) squares += (this.query[term] = weights[i]) ** 2;
      else this.addRare(term, weights[i]);
    }
    const best = terms.length > 0 ? this.bestSource(Math.sqrt(squares)) : undefined;
    for (const term of terms) this.query[term] = 0;
    return best && { target: this.targets[best.source], similarity: Math.min(1, best.similarity) };
  }

  private isCommon(term: number): boolean {
    return this.vectorizer.frequencies[term] > this.commonAbove;
  }

  private index(sources: string[]): void {
    const { rare, common, vectorizer } = this;
    for (const [term, frequency] of vectorizer.frequencies.entries()) {
      rare.starts[term + 1] = rare.starts[term] + (this.isCommon(term) ? 0 : frequency);
    }
    const rareEnds = rare.starts.slice();
    let commonEnd = 0;
    for (const [source, text] of sources.entries()) {
      const { terms, weights } = vectorizer.vectorOf(text);
      let squares = 0;
      for (let i = 0; i < terms.length; i++) {
        if (this.isCommon(terms[i])) {
          common.columns[commonEnd] = terms[i];
          common.weights[commonEnd++] = weights[i];
          squares += weights[i] ** 2;
        } else {
          const entry = rareEnds[terms[i]]++;
          rare.columns[entry] = source;
          rare.weights[entry] = weights[i];
        }
      }
      common.starts[source + 1] = commonEnd;
      this.commonLengths[source] = Math.sqrt(squares);
    }
  }

  private addRare(term: number, weight: number): void {
    const { starts, columns, weights } = this.rare;
    const { sums } = this;
    for (let entry = starts[term], end = starts[term + 1]; entry < end; entry++) {
      sums[columns[entry]] += weight * weights[entry];
    }
  }

  private bestSource(commonLength: number): { source: number; similarity: number } {
    const { sums, commonLengths } = this;
    // The leader on rare terms is usually the winner, so its similarity rules out most of the others.
    let source = 0;
    for (let other = 1; other < sums.length; other++) if (sums[other] > sums[source]) source = other;
    let similarity = this.similarityTo(source);
    for (let other = 0; other < sums.length; other++) {
      if (sums[other] + commonLength * commonLengths[other] + SLACK < similarity) continue;
      const exact = this.similarityTo(other);
      if (exact > similarity || (exact === similarity && other < source)) [source, similarity] = [other, exact];
    }
    return { source, similarity };
  }

  private similarityTo(source: number): number {
    const { starts, columns, weights } = this.common;
    const { query } = this;
    let sum = this.sums[source];
    for (let entry = starts[source], end = starts[source + 1]; entry < end; entry++) {
      sum += query[columns[entry]] * weights[entry];
    }
    return sum;
  }
}
