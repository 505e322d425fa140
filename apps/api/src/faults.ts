import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { Request, Response } from 'express';
import { messageOf } from '#errors';
import { type Fault, serverLimits } from '#schemas';
import { Service } from '#service';
import { redact } from './access/redact.js';

/** By name, since an error from a helper process has lost its class. */
const statuses: Record<string, number> = {
  InputError: 400,
  UnknownJobError: 404,
  JobStateError: 409,
  LimitError: 413,
  DamagedError: 409,
  RemakableError: 409,
  ModelError: 500,
  HelperError: 500,
  StoreRefusedError: 500,
};

const maxMessageLength = 2000;
/** Time for a client that is still sending to read the refusal. */
const lingerMilliseconds = 5000;

function faultOf(error: unknown): Fault {
  const message = messageOf(error);
  // Nest, Express and its body parser all give their errors a `status`.
  const { name = '', status } = (error ?? {}) as { name?: string; status?: number };
  if (name in statuses) return { statusCode: statuses[name], message };
  if (name === 'StoreError') return { statusCode: 503, message: 'The server cannot reach its store. Try again later.' };
  if (status === 413) {
    const limit = `The body is over the limit of ${serverLimits.bodyBytes} bytes.`;
    return { statusCode: 413, message: `${limit} Upload the texts as a file.` };
  }
  return status
    ? { statusCode: status, message }
    : { statusCode: 500, message: 'The server failed. Its log says why.' };
}

/** Answers every error as `{statusCode, message}`. */
@Catch()
export class FaultFilter implements ExceptionFilter {
  constructor(private readonly service: Service) {}

  catch(err: unknown, host: ArgumentsHost): void {
    const request = host.switchToHttp().getRequest<Request>();
    const response = host.switchToHttp().getResponse<Response>();
    if (response.closed) return;
    const { statusCode, message } = faultOf(err);
    const isHttp = err instanceof HttpException;
    if (statusCode >= 500 && !isHttp) this.service.log.error({ err, job: request.params?.id }, 'request failed');
    // Breaking the connection is the only way left to say that a download is not whole.
    if (response.headersSent) return void response.destroy();
    if (!request.complete) {
      request.unpipe().resume();
      setTimeout(() => request.complete || request.destroy(), lingerMilliseconds).unref();
    }
    if (statusCode === 401) response.set('WWW-Authenticate', 'Bearer');
    const shown = (isHttp ? message : redact(message, [this.service.store.location])).slice(0, maxMessageLength);
    const details = isHttp && statusCode === 503 ? (err.getResponse() as object) : {};
    response.status(statusCode).json({ statusCode, message: shown, ...details });
  }
}
