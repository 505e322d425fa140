import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { parse } from 'cookie';
import type { Request } from 'express';

export const sessionCookie = 'karum_session';
export const sessionMilliseconds = 12 * 3600 * 1000;

/** Digests are compared, so that the time taken tells neither the secret's length nor how much of it was right. */
function isSame(given: string, secret: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

export function hasToken({ headers }: Request, token: string): boolean {
  return isSame(/^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1] ?? '', token);
}

/** A time of expiry, signed with the token: any replica can check it, and a new token ends every session. */
export function sessionUntil(expiry: number, token: string): string {
  return `${expiry}.${createHmac('sha256', token).update(`session ${expiry}`).digest('base64url')}`;
}

export function hasSession({ headers }: Request, token: string): boolean {
  const session = parse(headers.cookie ?? '')[sessionCookie] ?? '';
  const expiry = Number.parseInt(session);
  return expiry > Date.now() && isSame(session, sessionUntil(expiry, token));
}
