import { createHmac, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { parseCookie } from 'cookie';
import type { Request } from 'express';
import { Service, ServiceSettings } from '#service';
import { isSame } from './credentials.js';

export const sessionMilliseconds = 12 * 3600 * 1000;
const endedFolder = 'signed-out';

const hasExpired = (session: string) => !(Number.parseInt(session) > Date.now());

/**
 * A session is its time of expiry and a random part. Its cookie is signed with the token, so any replica can check it
 * and a new token ends every session. One that is ended early has a mark in the store until it expires.
 */
@Injectable()
export class Sessions {
  /** A browser sends a host's cookies to all of its ports, so the name is one that only replicas share. */
  readonly cookieName: string;

  constructor(
    private readonly settings: ServiceSettings,
    private readonly service: Service,
  ) {
    this.cookieName = `karum_session_${this.sign(`cookie ${service.store.location}`).slice(0, 8)}`;
  }

  /** The cookie of a new session. */
  open(expiry = Date.now() + sessionMilliseconds): string {
    return this.cookieOf(`${expiry}-${randomUUID()}`);
  }

  /** The request's session, if this server signed it and it has not expired. It may have been ended. */
  find({ headers }: Request): string | undefined {
    const cookie = parseCookie(headers.cookie ?? '')[this.cookieName] ?? '';
    const [session] = cookie.split('.');
    return this.settings.token && !hasExpired(session) && isSame(cookie, this.cookieOf(session)) ? session : undefined;
  }

  async isEnded(session: string): Promise<boolean> {
    return (await this.service.store.head(`${endedFolder}/${session}`)) !== undefined;
  }

  async end(session: string): Promise<void> {
    await this.service.store.put(`${endedFolder}/${session}`, '');
    void this.sweep().catch((err: unknown) => this.service.log.warn({ err }, 'could not sweep ended sessions'));
  }

  private async sweep(): Promise<void> {
    const { store } = this.service;
    // The store's folder may hold a user's own files too.
    const marks = (await store.names(endedFolder)).filter((name) => /^\d{13}-[\da-f-]{36}$/.test(name));
    for (const session of marks.filter(hasExpired)) await store.delete(`${endedFolder}/${session}`);
  }

  private cookieOf(session: string): string {
    return `${session}.${this.sign(`session ${this.cookieName} ${session}`)}`;
  }

  private sign(text: string): string {
    return createHmac('sha256', this.settings.token ?? '')
      .update(text)
      .digest('hex');
  }
}
