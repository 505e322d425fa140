export { describeCounts } from './data/counts.js';
export { training } from './kind.js';
export { findTrainedManifest, readModelFile } from './result/trained-model.js';
export { TrainedModels } from './result/trained-models.js';
export { resolveTraining } from './settings.js';
export type { TrainingProgress, TrainingTools } from './stretch/stretch.js';
export { submitTraining } from './submit.js';
