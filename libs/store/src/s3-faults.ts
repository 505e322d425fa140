// Which of S3's faults pass, and how long they are waited out.
import { setTimeout } from 'node:timers/promises';
import { type S3ClientConfig, S3ServiceException } from '@aws-sdk/client-s3';
import { codeOf, messageOf, StoreError, StoreRefusedError } from '#errors';

/** The permission that a request needs. */
export type Action = 'GetObject' | 'PutObject' | 'DeleteObject' | 'ListBucket';

const retryToken = (count: number) => ({ getRetryCount: () => count, getRetryDelay: () => 0 });

/**
 * Sixteen attempts take about a minute: a restart of the server costs no finished work, and a longer outage ends in an
 * error. The SDK's own strategies share one budget among all requests, which an outage empties in seconds.
 */
export const patiently = (
  onAttempt: (wasAnswered: boolean) => void,
  attempts = 16,
): S3ClientConfig['retryStrategy'] => ({
  acquireInitialRetryToken: async () => retryToken(0),
  async refreshRetryTokenForRetry(token, { errorType, error }) {
    const count = token.getRetryCount() + 1;
    onAttempt(statusOf(error) === 404 && !isRefusal(error));
    if (errorType === 'CLIENT_ERROR' || isRefusal(error) || count >= attempts) throw new Error('no more retries');
    await setTimeout(Math.min(100 * 2 ** count, 5000));
    return retryToken(count);
  },
  recordSuccess: () => onAttempt(true),
});

export const statusOf = (error: unknown): number =>
  (error as S3ServiceException | undefined)?.$metadata?.httpStatusCode ?? 0;

/** The SDK corrects its clock after a skewed request, and 507 is a full server. */
function isRefusal(error: unknown): boolean {
  const name = (error as Error | undefined)?.name ?? '';
  return (
    /NoSuchBucket|QuotaExceeded/.test(name) ||
    ([401, 403, 507].includes(statusOf(error)) && name !== 'RequestTimeTooSkewed')
  );
}

export function storeErrorOf(cause: unknown, action: Action, location: string, key: string): StoreError {
  const reason = cause instanceof S3ServiceException ? `${cause.name}: ${cause.message}` : messageOf(cause);
  if (!isRefusal(cause)) return new StoreError(`cannot use ${location}: ${reason || codeOf(cause)}`, { cause });
  // The answer to HEAD has no body, so the SDK knows no name for it.
  const said = reason.includes('Unknown') ? statusOf(cause) : reason;
  const isDeniedRead = action === 'GetObject' && statusOf(cause) === 403;
  const hint = isDeniedRead ? ' Without s3:ListBucket, a missing object is refused too.' : '';
  return new StoreRefusedError(
    `S3 refused s3:${action} on ${location}/${key} (${said}).${hint} Check the bucket, the keys and their policy with karum doctor.`,
    { cause },
  );
}
