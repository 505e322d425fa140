import type { ServedTraining } from '#schemas';

export function TrainingView(_: { job: ServedTraining }) {
  return null;
}
