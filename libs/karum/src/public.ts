// What the package exports. The rest of index.ts is for the apps.
export { InputError, KarumClient, RefusedError, score, select, train, translate } from './index.js';
export type { Candidate, Flag, Progress, RecipeInput, Report, ResultRow, Segment } from './index.js';
export type { Translated, TranslateOptions } from './index.js';
export type { Score, ScoreOptions, Selection, SelectOptions, Utility } from './index.js';
export type { ClientOptions, JobList, JobRequestInput, RowPage, ServedStatus, Upload } from './index.js';
export type { AnyStatus, ServedTraining, Trained, TrainingPlanInput, TrainOptions } from './index.js';
