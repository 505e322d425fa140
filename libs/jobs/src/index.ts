export { activeJobs, markActive, revise, saveJob, sweepDeleted } from './active.js';
export { attending } from './attendance.js';
export { cancelJob, deleteJob, failJob, JobStateError, reselectJob, retryJob } from './control.js';
export { IncomingFile, isTexts, type JobInput, openInput, overSize } from './files.js';
export { allShards, getJob, jobStatus, listJobs, reportOf, type Work, workOf } from './status.js';
export { bitOf, catalogueOf, fold } from './storage/catalogue.js';
export { type Choice, outcomeSchema, type Plan, type PlannedRow, type Summary } from './storage/schemas.js';
export { type Reader, Slot } from './storage/slot.js';
export {
  clearIfDeleted,
  digestOf,
  findJob,
  jobFolder,
  openJob,
  shardName,
  type ShardName,
  StoredJob,
  tombstoneKey,
  UnknownJobError,
} from './storage/stored-job.js';
export { openWindows, rowsBefore, survey, type Survey, unreduced } from './storage/survey.js';
export { joinVerdicts, roundConfidence } from './storage/verdicts.js';
export { deleteUpload, openUpload, saveUpload, sweepUploads } from './uploads.js';
export { jobUsage, type JobUsage } from './usage.js';
