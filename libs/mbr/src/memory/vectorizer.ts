// TF-IDF as scikit-learn's `TfidfVectorizer(analyzer='char_wb', ngram_range=(3, 5), sublinear_tf=True)` computes it.
import { splitWords } from '#metrics';

const SHORTEST = 3;
const LONGEST = 5;

/** A sparse vector of length 1. */
export interface Vector {
  terms: number[];
  weights: number[];
}

/** The n-grams of a word with a space on each side. */
function ngramsOf(word: string): string[] {
  const characters = Array.from(` ${word} `);
  const ngrams: string[] = [];
  for (let start = 0; start + SHORTEST <= characters.length; start++) {
    let ngram = '';
    for (let length = 1; length <= LONGEST && start + length <= characters.length; length++) {
      ngram += characters[start + length - 1];
      if (length >= SHORTEST) ngrams.push(ngram);
    }
  }
  return ngrams;
}

export class Vectorizer {
  /** For each term, the number of documents that hold it. */
  readonly frequencies: Int32Array;
  private readonly terms = new Map<string, number>();
  /** N-grams never cross words, so each of the documents' words is analysed once. */
  private readonly termsByWord = new Map<string, number[]>();
  private readonly idf: Float64Array;
  /** All zero between calls. */
  private readonly counts: Int32Array;

  constructor(documents: readonly string[]) {
    const frequencies: number[] = [];
    const lastSeen: number[] = [];
    for (const [document, text] of documents.entries()) {
      for (const word of splitWords(text.toLowerCase())) {
        for (const term of this.termsByWord.get(word) ?? this.learn(word)) {
          if (lastSeen[term] === document) continue;
          lastSeen[term] = document;
          frequencies[term] = (frequencies[term] ?? 0) + 1;
        }
      }
    }
    this.frequencies = Int32Array.from(frequencies);
    this.idf = Float64Array.from(frequencies, (frequency) => Math.log((1 + documents.length) / (1 + frequency)) + 1);
    this.counts = new Int32Array(frequencies.length);
  }

  /** N-grams that no document holds are left out, of the length too. */
  vectorOf(text: string): Vector {
    const { counts, idf } = this;
    const terms: number[] = [];
    for (const word of splitWords(text.toLowerCase())) {
      for (const term of this.termsByWord.get(word) ?? this.knownTerms(word)) {
        if (counts[term]++ === 0) terms.push(term);
      }
    }
    const weights: number[] = [];
    let squares = 0;
    for (const term of terms) {
      const weight = counts[term] === 1 ? idf[term] : (1 + Math.log(counts[term])) * idf[term];
      counts[term] = 0;
      squares += weight * weight;
      weights.push(weight);
    }
    const length = Math.sqrt(squares);
    for (let i = 0; i < weights.length; i++) weights[i] /= length;
    return { terms, weights };
  }

  private learn(word: string): number[] {
    const { terms } = this;
    const learnt = ngramsOf(word).map((ngram) => terms.get(ngram) ?? terms.set(ngram, terms.size).size - 1);
    this.termsByWord.set(word, learnt);
    return learnt;
  }

  private knownTerms(word: string): number[] {
    return ngramsOf(word)
      .map((ngram) => this.terms.get(ngram))
      .filter((term) => term !== undefined);
  }
}
