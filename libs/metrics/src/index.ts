export { evaluate, type EvaluateOptions, type Evaluation, type Translations } from './evaluate.js';
export { pairwiseBleu, pairwiseChrf } from './pairwise.js';
export { Scorer, scoreSentence } from './scorer.js';
export type { Scores } from './statistics.js';
export { splitWords, type TokenizerName, tokenizerNames, tokenizers } from './tokenizers.js';
