import { setFlagsFromString } from 'node:v8';
import type { DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter, type NestExpressApplication } from '@nestjs/platform-express';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { leanHeap } from '#child';
import { Health } from './health.js';
import { createLog, type Log, nestLogger } from './log.js';
import { ProbesController } from './probes.controller.js';

/** What every service has. */
export interface Service {
  log: Log;
  registry: Registry;
  health: Health;
}

export function createService(name: 'api' | 'worker' | 'reducer'): Service {
  setFlagsFromString(leanHeap);
  const log = createLog(name);
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  return { log, registry, health: new Health(log) };
}

class ServiceModule {}

/** A Nest application of the given module, with `/healthz`, `/readyz` and `/metrics`. It parses no bodies yet. */
export async function createApp(service: Service, module: DynamicModule) {
  const root: DynamicModule = {
    module: ServiceModule,
    imports: [module],
    controllers: [ProbesController],
    providers: [
      { provide: Health, useValue: service.health },
      { provide: Registry, useValue: service.registry },
    ],
  };
  const app = await NestFactory.create<NestExpressApplication>(root, new ExpressAdapter(), {
    logger: nestLogger(service.log),
    abortOnError: false,
    bodyParser: false,
    // An event stream never ends by itself.
    forceCloseConnections: true,
  });
  app.disable('x-powered-by');
  return app;
}
