import type { TrainingDetails, TrainingPlan, TrainingStatus } from '#schemas';
import type { TrainingTools } from '#training';

export interface TrainingWatch extends TrainingTools {
  signal?: AbortSignal;
  /** Hears what became of each file's rows, and how many steps there will be. */
  onPlan?: (plan: TrainingDetails['training']) => void;
  /** Hears why a job on a server is waiting. */
  onNotice?: (notice: string) => void;
}

/** The same operations on a server's training jobs and on a store's. */
export interface Trainings {
  start(plan: TrainingPlan, name?: string): Promise<{ job: string; resumed: boolean }>;
  /** Runs a store's job in this process, or waits for a server's. */
  finish(id: string): Promise<TrainingStatus>;
  /** Hands the bytes of one of the result's files to `write`. */
  save(id: string, file: string, write: (bytes: AsyncIterable<Uint8Array>) => Promise<void>): Promise<void>;
}
