import { setTimeout } from 'node:timers/promises';

/** Waits, but no longer than until `signal` aborts. */
export const pause = (milliseconds: number, signal: AbortSignal): Promise<void> =>
  setTimeout(milliseconds, undefined, { signal }).catch(() => {});
