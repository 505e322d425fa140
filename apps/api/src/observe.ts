import type { RequestHandler } from 'express';
import { Histogram } from 'prom-client';
import type { Service } from '#service';

/** Times every request, and logs those that change something. Only a route's pattern is kept, never a user's text. */
export function observe({ log, registry }: Service): RequestHandler {
  const seconds = new Histogram({
    name: 'karum_http_request_seconds',
    help: 'Time to answer a request.',
    labelNames: ['method', 'route', 'status'],
    registers: [registry],
  });
  return (request, response, next) => {
    const end = seconds.startTimer();
    response.once('close', () => {
      const { method } = request;
      const labels = { method, route: request.route?.path ?? 'none', status: response.statusCode };
      const job = /^\/v1\/jobs\/([\da-f-]{16,26})\b/.exec(response.get('location') ?? request.originalUrl)?.[1];
      log[method === 'GET' ? 'debug' : 'info']({ ...labels, job, seconds: Number(end(labels).toFixed(3)) }, 'request');
    });
    next();
  };
}
