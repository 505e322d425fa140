// An error as plain data, so that it can pass between processes.
import * as errors from './errors.js';

/** The classes that callers tell apart, each before those that it extends. */
const classes = ['LimitError', 'InputError', 'StoreError'] as const;

export interface Fault extends Partial<Pick<Error, 'name' | 'stack'>> {
  kind?: (typeof classes)[number];
  message: string;
}

export function toFault(error: unknown): Fault {
  const kind = classes.find((name) => error instanceof errors[name]);
  const details = error instanceof Error && { name: error.name, stack: error.stack };
  return { kind, message: errors.messageOf(error), ...details };
}

export function fromFault({ kind, message, ...details }: Fault): Error {
  return Object.assign(new (kind ? errors[kind] : Error)(message), details);
}
