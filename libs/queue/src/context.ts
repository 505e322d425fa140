import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { JobStore } from '#jobs';

/** What a service lends to its part of the queue. The times are in milliseconds. */
export interface QueueContext {
  store: JobStore;
  log: Logger;
  registry: Registry;
  health: Record<'live' | 'ready', { add(name: string, check: () => unknown): void }>;
  settings: { redisUrl?: string; lock: number; grace: number; stuck: number };
}
