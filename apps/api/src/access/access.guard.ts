import { type CanActivate, type ExecutionContext, ForbiddenException, Injectable } from '@nestjs/common';
import { type HttpException, UnauthorizedException } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request } from 'express';
import { Public, ServiceSettings } from '#service';
import { hasToken } from './credentials.js';
import { hasLoopbackHost, isFromForeignPage } from './origin.js';
import { Sessions } from './sessions.js';

/** Guards every route that is not marked `@Public()`. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly settings: ServiceSettings,
    private readonly reflector: Reflector,
    private readonly sessions: Sessions,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const { token } = this.settings;
    if (token && this.reflector.get(Public, context.getHandler())) return true;
    const request = context.switchToHttp().getRequest<Request>();
    const refusal = this.refusalOf(request);
    if (refusal) throw refusal;
    const session = token && !hasToken(request, token) && this.sessions.find(request);
    if (session && (await this.sessions.isEnded(session))) {
      throw new UnauthorizedException('This session was signed out. Sign in again.');
    }
    return true;
  }

  /** What can be told without asking the store. */
  refusalOf(request: Request): HttpException | undefined {
    const { token } = this.settings;
    if (!token && !hasLoopbackHost(request)) {
      return new ForbiddenException(
        'The Host header is not localhost. To serve under another name, set KARUM_API_TOKEN.',
      );
    }
    if (token && hasToken(request, token)) return undefined;
    if (token && !this.sessions.find(request)) {
      return new UnauthorizedException(
        'This server needs its token: set KARUM_API_TOKEN, or send "Authorization: Bearer TOKEN".',
      );
    }
    return isFromForeignPage(request)
      ? new ForbiddenException('Requests from pages of another Origin are refused.')
      : undefined;
  }
}
