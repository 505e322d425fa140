import type { ArgumentMetadata, DynamicModule } from '@nestjs/common';
import type { ZodType } from 'zod';
import { InputError, parseInput } from '#errors';
import { listServedManifests } from '#checkpoint';
import { sweepUploads } from '#jobs';
import { createApp, createService, listen, type RunningService, type Service } from '#service';
import { guard } from './access/guard.js';
import { SessionController } from './access/session.controller.js';
import { Dispatch } from './dispatch.js';
import { FaultFilter } from './faults.js';
import { FilesController } from './files/files.controller.js';
import { HelperPool } from './helpers/pool.js';
import { JobsController } from './jobs/jobs.controller.js';
import { ResultsController } from './jobs/results.controller.js';
import { ReviewController } from './jobs/review.controller.js';
import { Statuses } from './jobs/statuses.js';
import { LocalRunner } from './local/runner.js';
import { ModelsController } from './models.controller.js';
import { observe } from './observe.js';
import { serveOpenApi } from './openapi.js';
import { servePage, serveQueues } from './pages.js';
import { ServerController } from './server.controller.js';
import { type ApiOptions, ApiSettings } from './settings.js';

const hour = 3600 * 1000;

class ApiModule {}

async function apiModule(settings: ApiSettings, service: Service, { local }: ApiOptions): Promise<DynamicModule> {
  const { store } = settings;
  // Read in either mode, so that a bad manifest stops the start.
  const models = listServedManifests().map(({ name }) => name);
  const queue = local ? undefined : await import('#queue');
  return {
    module: ApiModule,
    imports: queue && [queue.QueueModule.dispatching({ ...service, store }, models)],
    controllers: [
      JobsController,
      ResultsController,
      ReviewController,
      FilesController,
      ModelsController,
      ServerController,
      SessionController,
    ],
    providers: [
      Statuses,
      HelperPool,
      { provide: ApiSettings, useValue: settings },
      queue
        ? { provide: Dispatch, useExisting: queue.Dispatcher }
        : { provide: Dispatch, useValue: new LocalRunner(store, service.log, local!) },
    ],
  };
}

/** Holds a parameter to the schema that its decorator names, with the messages of the command line. */
function validate(value: unknown, { schema, type }: ArgumentMetadata): unknown {
  if (!schema) return value;
  if (value === undefined) throw new InputError('Send a JSON body, with "Content-Type: application/json".');
  return parseInput(schema as ZodType, value, type);
}

/** Starts the HTTP API, in front of the cluster's queues or of a runner on this machine. */
export async function startApi(options: ApiOptions): Promise<RunningService> {
  const settings = await ApiSettings.read(options);
  const { store, token, limits } = settings;
  const service = createService('api');
  service.health.ready.add('store', () => store.names('active'));

  const app = await createApp(service, await apiModule(settings, service, options));
  app.use(observe(service), guard(token));
  // An upload is streamed whatever its type, so only the jobs' routes parse a body.
  app.useBodyParser('json', {
    limit: limits.bodyBytes,
    type: ({ url, headers }) =>
      url!.startsWith('/v1/jobs') && /^application\/json/i.test(headers['content-type'] ?? ''),
  });
  app.useGlobalPipes({ transform: validate }).useGlobalFilters(new FaultFilter(service.log, store.location));
  app.set('etag', false);
  serveOpenApi(app);
  servePage(app);
  const { bullQueues } = app.get(Dispatch);
  if (bullQueues) await serveQueues(app, bullQueues);
  // Node's five minutes are too few for a large upload on a slow line.
  app.getHttpServer().requestTimeout = hour;

  const running = await listen(app, service, options);
  const sweep = () =>
    void sweepUploads(store).catch((err: unknown) => service.log.warn({ err }, 'could not sweep uploads'));
  sweep();
  setInterval(sweep, hour).unref();
  return running;
}
