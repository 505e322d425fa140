// What the package exports. index.ts adds what the apps need.
export { InputError } from '#errors';
export type { Selection, Utility } from '#mbr';
export type { AnyStatus, Candidate, Flag, JobList, JobRequestInput, RecipeInput, Report, ResultRow } from '#schemas';
export type { RowPage, Segment, ServedStatus, ServedTraining, TrainingPlanInput, Upload } from '#schemas';
export type { Comparison, Difference, DifferencePage, JobTrainingInput } from '#schemas';
export type { Progress } from '#translation';
export { KarumClient } from './client/client.js';
export { type ClientOptions, RefusedError } from './client/connection.js';
export { evaluate as score, type EvaluateOptions as ScoreOptions, type Evaluation as Score } from './files/evaluate.js';
export type { TranslateOptions } from './options.js';
export { align, type Aligned, type AlignOptions } from './pairs/align.js';
export { rate, type RatedPair, type RateOptions } from './pairs/rate.js';
export { select, type SelectOptions } from './select.js';
export { train, type Trained, type TrainOptions } from './train/train.js';
export { translate, type Translated } from './translate.js';
export { tune, type Tuned, type TuneOptions } from './tune/tune.js';
