import { createHash, timingSafeEqual } from 'node:crypto';
import type { Request } from 'express';

/** Digests are compared, so that the time taken tells neither the secret's length nor how much of it was right. */
export function isSame(given: string, secret: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

export function hasToken({ headers }: Request, token: string): boolean {
  return isSame(/^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1] ?? '', token);
}
