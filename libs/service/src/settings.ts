import { z } from 'zod';
import { parseInput } from '#errors';

const list = (separator: RegExp) =>
  z
    .string()
    .default('')
    .transform((text) => text.split(separator).filter(Boolean));
const milliseconds = (seconds: number) =>
  z.coerce
    .number()
    .min(1)
    .max(86_400)
    .default(seconds)
    .transform((given) => Math.round(1000 * given));

// No message quotes a value, since it may hold a password.
const redisUrl = z
  .string()
  .refine(
    (url) => /^rediss?:\/\/./.test(url) && URL.canParse(url),
    'it must have the form redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss://.',
  );
const token = z.string().regex(/^[ -~]*$/, 'it must be printable ASCII.');
/** Each ends in a slash, so that `s3://corpus` does not allow `s3://corpus-private`. */
const prefix = z
  .string()
  .regex(/^s3:\/\/[^/]/, 'write each as s3://bucket/prefix, with commas between.')
  .transform((text) => text.replace(/\/*$/, '/'));

function variable<T>(name: string, schema: z.ZodType<T>): T {
  return parseInput(schema, process.env[name]?.trim() || undefined, name);
}

/** A service's variables, read once and validated. The store and the cache are found as in any other process. */
export class ServiceSettings {
  readonly logLevel = variable('KARUM_LOG_LEVEL', z.enum(['debug', 'info', 'warn', 'error', 'silent']).optional());
  readonly redisUrl = variable('KARUM_REDIS_URL', redisUrl.optional());
  readonly token = variable('KARUM_API_TOKEN', token.optional());
  readonly inputPrefixes = variable('KARUM_INPUT_PREFIXES', list(/\s*,\s*/).pipe(z.array(prefix)));
  readonly workerModels = variable('KARUM_WORKER_MODELS', list(/[\s,]+/));
  /** A task whose holder has been silent for this long goes to another. */
  readonly lock = variable('KARUM_LOCK_SECONDS', milliseconds(30));
  /** A stopping service hands back what it has not finished by then. */
  readonly grace = variable('KARUM_GRACE_SECONDS', milliseconds(20));
  /** A service with no progress for this long fails its liveness probe. */
  readonly stuck = variable('KARUM_STUCK_SECONDS', milliseconds(900));
  readonly secrets = ['KARUM_API_TOKEN', 'AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN', 'HF_TOKEN'].flatMap(
    (name) => variable(name, z.string().optional()) ?? [],
  );
}

let settings: ServiceSettings | undefined;

export const serviceSettings = (): ServiceSettings => (settings ??= new ServiceSettings());
