import { fileURLToPath } from 'node:url';
import type { Request } from 'express';
import { openJobStore } from '#karum/kinds';
import { createApp, listen, type RunningService, Service } from '#service';
import { AccessGuard } from './access/access.guard.js';
import { securityHeaders } from './access/headers.js';
import { ApiModule } from './api.module.js';
import { observe } from './observe.js';
import { serveOpenApi } from './openapi.js';
import { type ApiOptions, ApiSettings } from './settings.js';

/** Starts the HTTP API, in front of the cluster's queues or of a runner on this machine. */
export async function startApi({ port = 8080, ...options }: ApiOptions): Promise<RunningService> {
  const store = await openJobStore();
  const settings = await ApiSettings.read(store, options);
  const service = new Service('api', store);
  const app = await createApp(service, {
    module: ApiModule,
    providers: [{ provide: ApiSettings, useValue: settings }],
  });
  app.use(observe(service), securityHeaders);
  // An upload is streamed whatever its type, and the body of a request that the guard will refuse is not read.
  const isParsed = (request: Request) =>
    request.url.startsWith('/v1/jobs') && request.is('json') && !app.get(AccessGuard).refusalOf(request);
  app.useBodyParser('json', { limit: settings.limits.bodyBytes, type: (request) => isParsed(request as Request) });
  app.set('etag', false);
  serveOpenApi(app);
  // The page that Vite built. Every file but its HTML has a digest of its content in its name.
  app.useStaticAssets(fileURLToPath(new URL('../../../web', import.meta.url)), {
    setHeaders: (response, path) =>
      path.endsWith('.html') || response.setHeader('Cache-Control', 'max-age=31536000, immutable'),
  });
  // Node's five minutes are too few for a large upload on a slow line.
  app.getHttpServer().requestTimeout = 3600 * 1000;
  return listen(app, { host: options.host, port });
}
