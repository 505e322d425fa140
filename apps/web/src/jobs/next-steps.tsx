import type { ServedStatus } from '#schemas';

export function NextSteps(_: { job: ServedStatus }) {
  return null;
}
