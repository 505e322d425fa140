import { isIPv4 } from 'node:net';
import type { Request } from 'express';

export function isLoopback(host: string): boolean {
  return /^(localhost|::1|\[::1\])$/i.test(host) || (isIPv4(host) && host.startsWith('127.'));
}

/** A page whose own name resolves to 127.0.0.1 is same-origin with the API, and only its Host header gives it away. */
export function hasLoopbackHost({ headers }: Request): boolean {
  return isLoopback((headers.host ?? '').replace(/:\d+$/, ''));
}

/** Whether a browser sent the request for a page from elsewhere, which includes another port of this machine. */
export function isFromForeignPage({ headers }: Request): boolean {
  // The browser's own word holds behind a proxy that rewrites Host.
  if (headers.origin === undefined || headers['sec-fetch-site'] === 'same-origin') return false;
  return !URL.canParse(headers.origin) || new URL(headers.origin).host !== headers.host?.toLowerCase();
}
