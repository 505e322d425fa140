import type { LoggerService } from '@nestjs/common';
import { type DestinationStream, destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { z } from 'zod';
import { messageOf, parseInput } from '#errors';
import { maskSecrets } from './secrets.js';

export type Log = Logger;

const levelSchema = z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info');

/** Works on the finished line, so that it also covers messages and stacks that libraries wrote. */
function withoutSecrets(line: string): string {
  const fields: unknown = JSON.parse(line, (_, value) => (typeof value === 'string' ? maskSecrets(value) : value));
  return `${JSON.stringify(fields)}\n`;
}

/** One JSON object a line. Give an error as `err`, and a job's id as `job`. */
export function createLog(service: string, output: DestinationStream = destination({ dest: 2, sync: true })): Log {
  return pino(
    {
      level: parseInput(levelSchema, process.env.KARUM_LOG_LEVEL || undefined, 'KARUM_LOG_LEVEL'),
      base: { service, pid: process.pid },
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      // An error's other fields are left out: Redis puts a refused password in them, and S3 whole requests.
      serializers: { err: (error: unknown) => ({ message: messageOf(error), stack: (error as Error)?.stack }) },
      hooks: { streamWrite: withoutSecrets },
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
