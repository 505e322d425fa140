export {
  addManifest,
  findManifest,
  findServedManifest,
  listManifests,
  listServedManifests,
  type NamedManifest,
} from './catalog/manifests.js';
export { fetchModel, fetchTokenizer, maxSourceTokens, pinModel } from './catalog/pin.js';
export {
  type Manifest,
  manifestSchema,
  type PinnedModel,
  pinnedModelSchema,
  type Precision,
  precisions,
} from './catalog/schemas.js';
export { type Checkpoint, openCheckpoint } from './checkpoint/checkpoint.js';
export { readConfig, type T5Config } from './checkpoint/config.js';
export { elementsOf, embedding, outputLayer, tensorShapes } from './checkpoint/layout.js';
export { seededCheckpoint, seededValues } from './checkpoint/seeded.js';
export { loadTokenizer } from './tokenizer/load.js';
export type { Tokenizer } from './tokenizer/tokenizer.js';
