import { type CanActivate, type ExecutionContext, ForbiddenException, Injectable } from '@nestjs/common';
import { type HttpException, UnauthorizedException } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request } from 'express';
import { Public, ServiceSettings } from '#service';
import { hasSession, hasToken } from './credentials.js';
import { hasLoopbackHost, isFromForeignPage } from './origin.js';

/** Guards every route that is not marked `@Public()`. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly settings: ServiceSettings,
    private readonly reflector: Reflector,
  ) {}

  canActivate(context: ExecutionContext): boolean {
    if (this.settings.token && this.reflector.get(Public, context.getHandler())) return true;
    const refusal = this.refusalOf(context.switchToHttp().getRequest<Request>());
    if (refusal) throw refusal;
    return true;
  }

  refusalOf(request: Request): HttpException | undefined {
    const { token } = this.settings;
    if (!token && !hasLoopbackHost(request)) {
      return new ForbiddenException(
        'The Host header is not localhost. To serve under another name, set KARUM_API_TOKEN.',
      );
    }
    if (token && hasToken(request, token)) return undefined;
    if (token && !hasSession(request, token)) {
      return new UnauthorizedException(
        'This server needs its token: set KARUM_API_TOKEN, or send "Authorization: Bearer TOKEN".',
      );
    }
    return isFromForeignPage(request)
      ? new ForbiddenException('Requests from pages of another Origin are refused.')
      : undefined;
  }
}
