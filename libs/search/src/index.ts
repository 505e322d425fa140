export * from './cut-offs.js';
export { type Generation, generationSchema, widthOf } from './options.js';
export { Prefix } from './prefix.js';
export * from './processors.js';
export { type Random, randomFor } from './random.js';
export type { Hypothesis, ScoredToken, Search, TokenQuery } from './search.js';
export * from './start.js';
