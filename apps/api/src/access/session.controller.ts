import { Controller, Delete, HttpCode, Post, Req, Res, UnauthorizedException } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { ServiceSettings } from '#service';
import { hasToken } from './credentials.js';
import { sessionMilliseconds, Sessions } from './sessions.js';

/** A page trades the token for a cookie, which its scripts cannot read and which links and frames send too. */
@Controller('v1/session')
export class SessionController {
  constructor(
    private readonly settings: ServiceSettings,
    private readonly sessions: Sessions,
  ) {}

  @Post()
  @HttpCode(204)
  @ApiOperation({ summary: 'Sign a browser in: sets a cookie that stands for the token' })
  open(@Req() request: Request, @Res({ passthrough: true }) response: Response): void {
    const { token } = this.settings;
    if (token === undefined) return;
    // A session that could renew itself would never expire.
    if (!hasToken(request, token)) throw new UnauthorizedException('Send the token to sign in.');
    response.cookie(this.sessions.cookieName, this.sessions.open(), {
      httpOnly: true,
      sameSite: 'strict',
      secure: request.headers.origin?.startsWith('https:'),
      maxAge: sessionMilliseconds,
    });
  }

  @Delete()
  @HttpCode(204)
  @ApiOperation({ summary: 'Sign a browser out: its cookie is then refused by every replica' })
  async close(@Req() request: Request, @Res({ passthrough: true }) response: Response): Promise<void> {
    const session = this.sessions.find(request);
    if (session) await this.sessions.end(session);
    response.clearCookie(this.sessions.cookieName);
  }
}
