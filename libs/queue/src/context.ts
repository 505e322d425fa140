import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { JobStore } from '#jobs';

interface Checks {
  add(name: string, check: () => unknown): void;
}

/** What a service lends to its part of the queue. The times are in milliseconds. */
export interface QueueContext {
  store: JobStore;
  log: Logger;
  registry: Registry;
  health: { live: Checks; ready: Checks };
  settings: { redisUrl?: string; lock: number; grace: number; stuck: number };
}
