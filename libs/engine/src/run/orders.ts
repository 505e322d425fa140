// What passes between the main thread, which holds the queues, and the thread of a lane.
import type { GenerateRequest, Outcome } from '#schemas';
import type { BatchPlan } from '../schedule/plan.js';
import type { SearchTask } from '../schedule/task.js';

export type SearchSettings = Pick<GenerateRequest, 'recipe' | 'seed'>;

export type Finished = [task: number, outcome: Outcome];

/** The tasks that join a batch. */
export interface Intake {
  tasks: SearchTask[];
  /** The tokens of the source that waits next, or 0. */
  nextLength: number;
  /** Whether the batch had room and got nothing, so that asking again at once would be in vain. */
  wasRefused: boolean;
}

export interface BatchReport {
  finished: Finished[];
  running: [task: number, width: number, position: number][];
  /** The most tokens that a source may have to join. */
  padding: number;
}

export interface BatchOrder {
  plan: BatchPlan;
  settings: SearchSettings;
  intake: Intake;
  signal: AbortSignal;
  onReport: (report: BatchReport) => Promise<Intake>;
}
