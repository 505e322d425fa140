export { type Draw, engineVersion, type GenerateRequest, type Generator, type Outcome } from './generator.js';
export { type Precision, precisions } from './generator.js';
export { type Manifest, manifestSchema, type PinnedModel, pinnedModelSchema } from './model.js';
export { type Job, type JobFile, jobIdSchema, type JobModel, jobSchema, type Settings } from './job.js';
export { type JobOptions, type JobOptionsInput, jobOptionsSchema, prioritySchema, recipeNames } from './options.js';
export { type Candidate, candidateSchema, type Flag, flagNames, type ResultRow, rowSchema } from './records.js';
export { type Segment, segmentSchema, type Verdict, verdictSchema } from './records.js';
export { type JobStatus, type Report, reportSchema, statusSchema } from './status.js';
export { type Task, taskId, taskSchema } from './task.js';
