import { byMetric, type ByMetric, CorpusStatistics, type Interval, intervalOf, pValueOf } from './bootstrap.js';
import { RESAMPLES } from './bootstrap.js';
import { type Scores, Statistics } from './statistics.js';
import type { TokenizerName } from './tokenizers.js';

/** A baseline's own scores, and how the system differs from it. */
export interface Comparison extends Scores {
  /** The system's score minus the baseline's. */
  difference: Scores;
  differenceInterval: ByMetric<Interval>;
  pValue: ByMetric<number>;
}

const row = new Statistics();

export function scoreSentence(
  translation: string,
  references: readonly string[],
  tokenize: TokenizerName = '13a',
): Scores {
  return row.measure(translation, references, tokenize).scores('sentence');
}

/** Scores translations one at a time, each against its references, and then as a corpus. Memory stays flat. */
export class Scorer {
  private readonly statistics = new CorpusStatistics();
  private readonly referenceCounts = new Set<number>();

  constructor(private readonly tokenize: TokenizerName = '13a') {}

  /** Adds a row and returns its sentence scores. */
  add(translation: string, references: readonly string[]): Scores {
    this.statistics.add(row.measure(translation, references, this.tokenize));
    this.referenceCounts.add(references.length);
    return row.scores('sentence');
  }

  corpus(): Scores & { signature: string } {
    const [count = 0, other] = this.referenceCounts;
    const references = other === undefined ? count : 'var';
    const signature = `nrefs:${references}|bs:${RESAMPLES}|case:mixed|tok:${this.tokenize}|smooth:exp|nc:6|nw:2|space:no`;
    return { ...this.statistics.scores(), signature };
  }

  /** 95% bootstrap intervals of the corpus scores. */
  interval(): ByMetric<Interval> {
    const resamples = this.statistics.resample();
    return byMetric((metric) => intervalOf(resamples.map((scores) => scores[metric])));
  }

  /** A paired bootstrap test against a scorer that was given the same rows in the same order. */
  compare(baseline: Scorer): Comparison {
    const [ours, theirs] = [this.statistics.resample(), baseline.statistics.resample()];
    const differences = byMetric((metric) => ours.map((scores, i) => scores[metric] - theirs[i][metric]));
    const [scores, baselineScores] = [this.statistics.scores(), baseline.statistics.scores()];
    const difference = byMetric((metric) => scores[metric] - baselineScores[metric]);
    return {
      ...baselineScores,
      difference,
      differenceInterval: byMetric((metric) => intervalOf(differences[metric])),
      pValue: byMetric((metric) => pValueOf(differences[metric], difference[metric])),
    };
  }
}
