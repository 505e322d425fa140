import type { BatchPlan } from './plan.js';
import type { SearchTask } from './task.js';
import { tuning } from './tuning.js';

/** A task that waits, or one that has reached a `position` with `width` hypotheses left. */
export type Load = Pick<SearchTask, 'source' | 'width'> & { position?: number };

const { workExponent, refill, wave } = tuning;
const workOf = ({ source, width, position = 0 }: Load) =>
  width * Math.max(source.steps ** workExponent - position ** workExponent, 1);
const workIn = (loads: Load[]) => loads.reduce((sum, load) => sum + workOf(load), 0);

/**
 * A lane's part of all unfinished work. No lane holds more, so that all end together. `lanes` has what each is running,
 * if anything, and `queues` all waiting tasks, of which `waiting` are the asking lane's.
 */
export function fairShare(plan: BatchPlan, waiting: Load[], lanes: (Load[] | undefined)[], queues: Load[][]): number {
  const even = [...lanes, ...queues].reduce((sum, loads) => sum + workIn(loads ?? []), 0) / lanes.length;
  if (!plan.inWaves || lanes.includes(undefined)) return even;
  // Small waves are slow. So while every lane is busy, a wave takes at least `least` tasks, or all if few would remain.
  const least = Math.ceil(Math.min(wave.leastRows / waiting[0].width, plan.sources / 2));
  return waiting.length < 1.5 * least ? Infinity : Math.max(even, workIn(waiting.slice(0, least)));
}

const freeRows = (plan: BatchPlan, running: { width: number }[]) =>
  running.reduce((left, { width }) => left - width, plan.rows);

/** Whether enough of a batch is free for it to take more tasks. */
export const hasRoom = (plan: BatchPlan, running: { width: number }[]): boolean =>
  freeRows(plan, running) >= plan.rows * refill.rows && plan.sources - running.length >= plan.sources * refill.sources;

/** How many of the first waiting tasks join a batch whose sources are padded to `padding` tokens. */
export function admit(plan: BatchPlan, running: Load[], waiting: Load[], padding: number, share: () => number): number {
  let rows = freeRows(plan, running);
  const places = plan.sources - running.length;
  if (waiting.length === 0 || waiting[0].source.tokens.length > padding || !hasRoom(plan, running)) return 0;
  let count = 0;
  for (let owed = share() - workIn(running); owed > 0 && count < Math.min(places, waiting.length); count++) {
    const task = waiting[count];
    if (task.width > rows || task.source.tokens.length > padding) break;
    owed -= workOf(task);
    rows -= task.width;
  }
  return count;
}
