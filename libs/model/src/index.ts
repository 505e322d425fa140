export { openCheckpoint, type Checkpoint } from './checkpoint/checkpoint.js';
export { readConfig, type T5Config } from './checkpoint/config.js';
export { elementsOf, tensorShapes } from './checkpoint/layout.js';
export { loadTokenizer } from './tokenizer/load.js';
export type { Tokenizer } from './tokenizer/tokenizer.js';
