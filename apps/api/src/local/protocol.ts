import type { Call } from '#child';
import type { JobModel } from '#schemas';
import type { EngineChoice } from '#karum';

export interface RunnerMethods {
  /** Reports the number of each model as it starts to load, and 0 when that is over. */
  serve(engine: EngineChoice, call: Required<Call>): Promise<void>;
}

export const numberOf = ({ pinned }: JobModel): number => Number.parseInt(pinned.digest.slice(0, 12), 16);
