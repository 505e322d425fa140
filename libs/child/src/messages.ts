import { InputError, messageOf, StoreError } from '#errors';

/** What goes with a call besides its argument. */
export interface Call {
  signal?: AbortSignal;
  /** Tells the caller of progress, with a number whose meaning is the method's own. */
  report?: (value: number) => void;
}

/** The functions that a child offers. Arguments and results cross by structured clone. */
export type Methods<T> = Record<keyof T, (argument: never, call: Required<Call>) => Promise<unknown>>;

interface Fault {
  kind?: keyof typeof kinds;
  /** Tells a subclass from its kind. */
  name?: string;
  message: string;
  stack?: string;
}

export type Request = { id: number } & ({ method: string; argument: unknown } | { abort: true });
export type Answer = { id: number } & ({ result: unknown } | { fault: Fault } | { report: number });

/** The classes of error that callers tell apart. */
const kinds = { input: InputError, store: StoreError };

export function toFault(error: unknown): Fault {
  const kind = (['input', 'store'] as const).find((name) => error instanceof kinds[name]);
  return { kind, message: messageOf(error), ...(error instanceof Error && { name: error.name, stack: error.stack }) };
}

export function fromFault({ kind, message, ...rest }: Fault): Error {
  return Object.assign(new (kind ? kinds[kind] : Error)(message), rest);
}
