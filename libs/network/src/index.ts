export { convertCheckpoint, type ConvertedModel, convertModel } from './convert/convert.js';
export { narrow } from './convert/narrow.js';
export { blockSizeOf, buildDrawing, buildRanking } from './graph/choices.js';
export { buildCopy, buildShortening } from './graph/copy.js';
export { Summary, type Tiles } from './graph/output.js';
export type { AttentionKernel } from './graph/self-attention.js';
export { sinusoids } from './graph/sinusoids.js';
