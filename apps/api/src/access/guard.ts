import { ForbiddenException, UnauthorizedException } from '@nestjs/common';
import type { RequestHandler } from 'express';
import { hasSession, hasToken } from './credentials.js';
import { hasLoopbackHost, isFromForeignPage } from './origin.js';

/** Every other path needs the token, so a new route is guarded until it is named here. */
const openPaths = /^\/(|assets\/[\w-][\w.-]*|healthz|readyz|docs|docs-json|docs\/[\w./-]*)$/;

const policy =
  "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'";
/** Swagger UI and bull-board write styles into their pages. Karum's own page does not. */
const styledPaths = /^\/(docs|queues)(\/|$)/;

/** Runs before any body is read. */
export function guard(token: string | undefined): RequestHandler {
  return (request, response, next) => {
    response.set({
      'Cache-Control': 'no-store',
      'Content-Security-Policy': styledPaths.test(request.path)
        ? `${policy}; style-src 'self' 'unsafe-inline'`
        : policy,
      'Cross-Origin-Resource-Policy': 'same-origin',
      'X-Content-Type-Options': 'nosniff',
    });
    if (token === undefined) {
      if (!hasLoopbackHost(request)) {
        throw new ForbiddenException(
          'The Host header is not localhost. To serve under another name, set KARUM_API_TOKEN.',
        );
      }
    } else if (openPaths.test(request.path) || hasToken(request, token)) {
      return next();
    } else if (!hasSession(request, token)) {
      response.set('WWW-Authenticate', 'Bearer');
      throw new UnauthorizedException(
        'This server needs its token: set KARUM_API_TOKEN, or send "Authorization: Bearer TOKEN".',
      );
    }
    if (isFromForeignPage(request)) throw new ForbiddenException('Requests from pages of another Origin are refused.');
    next();
  };
}
