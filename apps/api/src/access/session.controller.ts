import { Controller, Delete, HttpCode, Post, Req, Res, UnauthorizedException } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { ServiceSettings } from '#service';
import { hasToken, sessionCookie, sessionMilliseconds, sessionUntil } from './credentials.js';

/** An EventSource and a download link cannot send a header, so a page trades the token for a cookie. */
@Controller('v1/session')
export class SessionController {
  constructor(private readonly settings: ServiceSettings) {}

  @Post()
  @HttpCode(204)
  @ApiOperation({ summary: 'Sign a browser in: sets a cookie that stands for the token' })
  open(@Req() request: Request, @Res({ passthrough: true }) response: Response): void {
    const { token } = this.settings;
    if (token === undefined) return;
    // A session that could renew itself would never expire.
    if (!hasToken(request, token)) throw new UnauthorizedException('Send the token to sign in.');
    response.cookie(sessionCookie, sessionUntil(Date.now() + sessionMilliseconds, token), {
      httpOnly: true,
      sameSite: 'strict',
      secure: request.headers.origin?.startsWith('https:'),
      maxAge: sessionMilliseconds,
    });
  }

  @Delete()
  @HttpCode(204)
  @ApiOperation({ summary: 'Sign a browser out' })
  close(@Res({ passthrough: true }) response: Response): void {
    response.clearCookie(sessionCookie);
  }
}
