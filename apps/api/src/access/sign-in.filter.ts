import { type ArgumentsHost, Catch, UnauthorizedException } from '@nestjs/common';
import type { Request, Response } from 'express';
import { Service } from '#service';
import { FaultFilter } from '../faults.js';

/** Sends a browser that opens the queues without a session to the page, which asks for the token and then shows them. */
@Catch(UnauthorizedException)
export class SignInFilter extends FaultFilter {
  constructor(service: Service) {
    super(service);
  }

  override catch(error: unknown, host: ArgumentsHost): void {
    const request = host.switchToHttp().getRequest<Request>();
    if (request.accepts('json', 'html') !== 'html') return super.catch(error, host);
    // Relative, so that it also works under a proxy's path.
    const root = '../'.repeat(request.path.split('/').length - 2) || './';
    host.switchToHttp().getResponse<Response>().redirect(`${root}#/queues`);
  }
}
