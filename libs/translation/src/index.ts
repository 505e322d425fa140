export { translation } from './kind.js';
export { bitOf, fold } from './objects/catalogue.js';
export { readyWindows, rowsBefore } from './objects/inventory.js';
export type { AssembledRow } from './objects/schemas.js';
export { openJob, type StoredJob } from './objects/stored-job.js';
export { joinVerdicts } from './objects/verdicts.js';
export { reselectJob } from './retry.js';
export { LoadedModel, type OpenGenerator } from './runner/loaded-model.js';
export { type Progress, runJob } from './runner/run-job.js';
export { splitRow } from './stages/segments.js';
export { incomingFile, isTexts, type JobInput } from './submit/input.js';
export type { Limits } from './submit/limits.js';
export { previewInput } from './submit/preview.js';
export {
  type ChosenModel,
  promptOf,
  resolveSettings,
  withLanguages,
  withLanguagesReversed,
} from './submit/settings.js';
export { type Submission, submitJob } from './submit/submit.js';
export { Clock } from './stages/clock.js';
export { isPairs, type KnownPair, type PairsInput } from './knowledge/read.js';
