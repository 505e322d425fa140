import type { Queue } from 'bullmq';
import type { HoldUp } from '#queue';

/** Whatever runs the jobs: the cluster's queues, or a process on this machine. */
export abstract class Dispatch {
  /** Undefined on one machine. */
  abstract readonly bullQueues?: Queue[];
  /** Called after any change to a job. */
  abstract dispatch(job: string): void;
  abstract holdUp(job: string, models: string[], otherQueues: string[]): Promise<HoldUp>;
  /** Undefined when it cannot be known. */
  abstract workers(model: string): Promise<number | undefined>;
}
