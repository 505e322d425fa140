export { drawWithCutOffs, hasCutOffs } from './cut-offs.js';
export { type Generation, generationSchema, widthOf } from './options.js';
export { Prefix, type Seen } from './prefix.js';
export { randomFor } from './random.js';
export type { Ask, Choice, Hypothesis, Search } from './search.js';
export { divide, endOfRound, nameOf, newTokenLimit, type Piece, startSearch } from './start.js';
