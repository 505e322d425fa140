export { type Draw, engineVersion, type GenerateRequest, type Generator, type Outcome } from './generator.js';
export { type Precision, precisions } from './generator.js';
export { type Manifest, manifestSchema, type PinnedModel, pinnedModelSchema } from './model.js';
