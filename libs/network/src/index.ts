export { convertCheckpoint, type ConvertedModel, convertModel } from './convert/convert.js';
export { narrow } from './convert/narrow.js';
export { blockSizeOf, buildDrawing, buildRanking, type ChoiceOptions } from './graph/choices.js';
export { buildCopy, buildShortening } from './graph/copy.js';
export type { Tiles } from './graph/output.js';
export type { AttentionKernel } from './graph/self-attention.js';
