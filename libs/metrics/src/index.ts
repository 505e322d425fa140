export type { ByMetric, Interval } from './bootstrap.js';
export { pairwiseBleu, pairwiseChrf } from './pairwise.js';
export { type Comparison, Scorer, scoreSentence } from './scorer.js';
export { type Scores, Statistics } from './statistics.js';
export { splitWords, type TokenizerName, tokenizerNames, tokenizers } from './tokenizers.js';
