// An error as plain data, so that it can pass between processes.
import { DamagedError, InputError, LimitError, messageOf, RemakableError } from './errors.js';
import { StoreError, StoreRefusedError, UnfitError } from './errors.js';

/** The classes that callers tell apart, each before those that it extends. */
const classes = [LimitError, InputError, StoreRefusedError, StoreError, RemakableError, DamagedError, UnfitError];

export interface ErrorData extends Partial<Pick<Error, 'name' | 'stack'>> {
  /** Its place in `classes`, or -1. */
  kind: number;
  message: string;
}

export function toErrorData(error: unknown): ErrorData {
  const kind = classes.findIndex((type) => error instanceof type);
  const details = error instanceof Error && { name: error.name, stack: error.stack };
  return { kind, message: messageOf(error), ...details };
}

export function fromErrorData({ kind, message, ...details }: ErrorData): Error {
  return Object.assign(new (classes[kind] ?? Error)(message), details);
}
