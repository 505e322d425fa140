import type { ZodType } from 'zod';
import { InputError } from './errors.js';

/** Validates a user's value; `what` names it in the message, as in `recipe my.json`. */
export function parseInput<T>(schema: ZodType<T>, value: unknown, what: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new InputError(`${what}: ${faults.join('; ')}`);
}
