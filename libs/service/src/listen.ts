import type { INestApplication } from '@nestjs/common';
import { codeOf, InputError, messageOf } from '#errors';
import { Service } from './service.module.js';

export interface Address {
  /** By default 127.0.0.1. */
  host?: string;
  /** By default any free port. */
  port?: number;
}

export interface RunningService {
  url: string;
  /** Runs the application's shutdown hooks and stops listening. */
  close(this: void): Promise<void>;
}

const signals = ['SIGTERM', 'SIGINT'] as const;

/** Starts the application. The first SIGTERM or SIGINT closes it and exits; a second one ends the process at once. */
export async function listen(app: INestApplication, address: Address): Promise<RunningService> {
  const { log } = app.get(Service);
  const { host = '127.0.0.1', port = 0 } = address;
  let closing: Promise<void> | undefined;

  function close(): Promise<void> {
    for (const signal of signals) process.off(signal, stop);
    return (closing ??= app.close());
  }

  function stop(signal: string): void {
    log.info({ signal }, 'stopping');
    // A request that waits out an outage of the store would otherwise hold the process for a minute.
    close().then(
      () => process.exit(),
      (err: unknown) => {
        log.error({ err }, 'could not stop cleanly');
        process.exit(1);
      },
    );
  }

  try {
    await app.listen(port, host);
  } catch (error) {
    await close();
    if (!/^(EADDR|EACCES|ENOTFOUND)/.test(codeOf(error) ?? '')) throw error;
    throw new InputError(`Cannot listen on ${host}, port ${port}: ${messageOf(error)}. Give another --host or --port.`);
  }
  for (const signal of signals) process.on(signal, stop);
  const url = await app.getUrl();
  log.info({ url }, 'listening');
  return { url, close };
}
