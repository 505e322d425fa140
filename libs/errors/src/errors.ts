/** A fault in what the user gave: the command exits with 2 and the API answers 400. The message says what to do. */
export class InputError extends Error {
  override name = 'InputError';
}

/** Input past a stated limit. The API answers 413. */
export class LimitError extends InputError {
  override name = 'LimitError';
}

/** The store could not be reached or written. The work is not at fault, and may be tried again. */
export class StoreError extends Error {
  override name = 'StoreError';
}

/** The store answered, and will answer the same until someone changes it: a permission is missing, or it is full. */
export class StoreRefusedError extends StoreError {
  override name = 'StoreRefusedError';
}

/** A stored object is missing, or is not what was written. The message names it. */
export class DamagedError extends Error {
  override name = 'DamagedError';
}

/** A damaged object that Karum can make again from others. */
export class RemakableError extends DamagedError {
  override name = 'RemakableError';
}

/** This worker cannot run a task that another may, as when it has other weights. */
export class UnfitError extends Error {
  override name = 'UnfitError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
