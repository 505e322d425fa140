export { convertCheckpoint, type ConvertedModel, convertModel, forgetConverted } from './convert/convert.js';
export { narrow } from './convert/narrow.js';
export { blockSizeOf, buildDrawing, buildRanking } from './graph/choices.js';
export { buildCopy, buildShortening } from './graph/copy.js';
export { Summary, type Tiles } from './graph/output.js';
export type { AttentionKernel } from './graph/self-attention.js';
export { sinusoids } from './graph/sinusoids.js';
export { Int8Weights } from './convert/int8-weights.js';
export { WeightFile } from './convert/weight-file.js';
export { bucketOf } from './graph/buckets.js';
export { Grid, gridInputs, maskedScore } from './graph/grid.js';
export {
  type Attend,
  type Matrix,
  type Outliers,
  type Project,
  Transformer,
  type Weights,
} from './graph/transformer.js';
