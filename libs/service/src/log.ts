import type { LoggerService } from '@nestjs/common';
import { type DestinationStream, destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { messageOf } from '#errors';
import { maskSecrets } from './secrets.js';
import { type ServiceSettings, serviceSettings } from './settings.js';

export type Log = Logger;

/** Works on the finished line, so that it also covers messages and stacks that libraries wrote. */
function withoutSecrets(line: string, settings: ServiceSettings): string {
  const fields: unknown = JSON.parse(line, (_, value) =>
    typeof value === 'string' ? maskSecrets(value, settings) : value,
  );
  return `${JSON.stringify(fields)}\n`;
}

/** One JSON object a line. Give an error as `err`, and a job's id as `job`. */
export function createLog(
  service: string,
  settings = serviceSettings(),
  output: DestinationStream = destination({ dest: 2, sync: true }),
): Log {
  return pino(
    {
      level: settings.logLevel ?? 'info',
      base: { service, pid: process.pid },
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      // An error's other fields are left out: Redis puts a refused password in them, and S3 whole requests.
      serializers: { err: (error: unknown) => ({ message: messageOf(error), stack: (error as Error)?.stack }) },
      hooks: { streamWrite: (line) => withoutSecrets(line, settings) },
    },
    output,
  );
}

/** Nest's account of its own start is of no use to an operator. */
export const nestLogger = (log: Log): LoggerService => ({
  log: (message: unknown) => log.debug(messageOf(message)),
  warn: (message: unknown) => log.warn(messageOf(message)),
  error: (err: unknown) => log.error({ err }, messageOf(err)),
});
