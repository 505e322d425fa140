import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import { z } from 'zod';
import { InputError, parseInput } from '#errors';
import type { Store } from '#store';

interface Checks {
  add(name: string, check: () => unknown): void;
}

/** What a service lends to its part of the queue. */
export interface QueueContext {
  store: Store;
  log: Logger;
  registry: Registry;
  health: { live: Checks; ready: Checks };
}

export function redisUrl(): string {
  const url = process.env.KARUM_REDIS_URL;
  if (!url) throw new InputError('Set KARUM_REDIS_URL to the Redis of the cluster, such as redis://127.0.0.1:6379.');
  // The message leaves the value out, since it may hold a password.
  if (!/^rediss?:\/\/./.test(url) || !URL.canParse(url)) {
    throw new InputError('KARUM_REDIS_URL must have the form redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss://.');
  }
  return url;
}

function milliseconds(variable: string, seconds: number): number {
  return Math.round(
    1000 * parseInput(z.coerce.number().min(1).max(86_400), process.env[variable] || seconds, variable),
  );
}

export const readTimes = () => ({
  /** A task whose holder has been silent for this long goes to another. */
  lock: milliseconds('KARUM_LOCK_SECONDS', 30),
  /** A stopping service hands back what it has not finished by then. */
  grace: milliseconds('KARUM_GRACE_SECONDS', 20),
  /** A service with no progress for this long fails its liveness probe. */
  stuck: milliseconds('KARUM_STUCK_SECONDS', 900),
});
