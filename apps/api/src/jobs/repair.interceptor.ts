import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import type { Request, Response } from 'express';
import { catchError, lastValueFrom, type Observable } from 'rxjs';
import { RemakableError } from '#errors';
import { Service } from '#service';
import { Dispatch } from '../dispatch/dispatch.js';
import { HelperPool } from '../helpers/pool.js';

/** A request that meets a damaged object has it made again, and is then answered for a job that is under way. */
@Injectable()
export class RepairInterceptor implements NestInterceptor {
  constructor(
    private readonly service: Service,
    private readonly helpers: HelperPool,
    private readonly dispatch: Dispatch,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const job = context.switchToHttp().getRequest<Request>().params.id as string | undefined;
    const response = context.switchToHttp().getResponse<Response>();
    const repair = async (err: unknown): Promise<unknown> => {
      if (!(err instanceof RemakableError) || job === undefined) throw err;
      this.service.log.warn({ err, job }, 'repairing a job');
      await this.helpers.for(response).repair(job);
      this.dispatch.dispatch(job);
      if (response.headersSent) throw err;
      return lastValueFrom(next.handle());
    };
    return next.handle().pipe(catchError(repair));
  }
}
