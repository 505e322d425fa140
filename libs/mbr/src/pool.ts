import { InputError } from '#errors';
import { pairwiseBleu, pairwiseChrf, type TokenizerName } from '#metrics';
import { asDraw, type Draw } from './draw.js';
import { scoreAlone } from './utilities/candidate-terms.js';
import { pairwiseDifflib } from './utilities/difflib.js';
import { pairwiseCosine, pairwiseJaccard } from './utilities/word-overlap.js';
import { isPairTerm, type PairTerm, type Term, termsOf, type Utility } from './utility.js';

/** Time and memory grow with the square of a pool's size. */
const MAX_TEXTS = 4096;

export interface SelectOptions {
  /** Default: `bleu-chrf`. */
  utility?: Utility;
  /** The words of `bleu`, `cosine` and `jaccard`. Default: `13a`. */
  tokenize?: TokenizerName;
  /** What the candidates translate. Only `faithfulness` needs it. */
  source?: string;
}

/** With m texts, cell i * m + j scores text i as the hypothesis against text j as the reference, from 0 to 100. */
type Matrix = Float64Array;

const utilities: Record<PairTerm, (pool: Pool) => Matrix> = {
  'bleu-chrf': (pool) => geometricMean(pool.term('bleu'), pool.term('chrf')),
  chrf: ({ texts }) => pairwiseChrf(texts),
  bleu: ({ texts, tokenize }) => pairwiseBleu(texts, tokenize),
  difflib: ({ texts }) => pairwiseDifflib(texts),
  cosine: ({ texts, tokenize }) => pairwiseCosine(texts, tokenize),
  jaccard: ({ texts, tokenize }) => pairwiseJaccard(texts, tokenize),
};

function geometricMean(a: Matrix, b: Matrix): Matrix {
  const means = new Float64Array(a.length);
  for (let cell = 0; cell < a.length; cell++) means[cell] = Math.sqrt(a[cell] * b[cell]);
  return means;
}

function sameAlongRows(scores: number[]): Matrix {
  const matrix = new Float64Array(scores.length ** 2);
  scores.forEach((score, i) => matrix.fill(score, i * scores.length, (i + 1) * scores.length));
  return matrix;
}

/** Texts to compare. Each utility is computed at most once, however many terms or tie-breaks ask for it. */
export class Pool {
  readonly tokenize: TokenizerName;
  readonly texts: readonly string[];
  private readonly source?: string;
  private readonly utility: Utility;
  private readonly terms: Partial<Record<Term, Matrix>> = {};

  constructor(
    private readonly draws: readonly Draw[],
    { utility = 'bleu-chrf', tokenize = '13a', source }: SelectOptions,
  ) {
    const texts = (this.texts = draws.map(({ text }) => text));
    if (texts.length > MAX_TEXTS) {
      throw new InputError(`a pool may hold ${MAX_TEXTS} distinct candidates, and this one has ${texts.length}`);
    }
    this.utility = utility;
    this.tokenize = tokenize;
    this.source = source;
  }

  term(name: Term): Matrix {
    return (this.terms[name] ??= isPairTerm(name)
      ? utilities[name](this)
      : sameAlongRows(scoreAlone(name, this.draws, this.source)));
  }

  scores(): Matrix {
    if (typeof this.utility === 'string') return this.term(this.utility);
    const mix = new Float64Array(this.texts.length ** 2);
    for (const { name, share } of termsOf(this.utility)) {
      const scores = this.term(name);
      for (let cell = 0; cell < mix.length; cell++) mix[cell] += share * scores[cell];
    }
    return mix;
  }
}

/** The score of each text as the hypothesis (a row) against each text as the reference (a column). */
export function pairwise(texts: readonly (string | Draw)[], options: SelectOptions = {}): number[][] {
  const scores = new Pool(texts.map(asDraw), options).scores();
  return texts.map((_, i) => Array.from(scores.subarray(i * texts.length, (i + 1) * texts.length)));
}
