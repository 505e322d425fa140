import { setFlagsFromString } from 'node:v8';
import { type DynamicModule, Global, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter, type NestExpressApplication } from '@nestjs/platform-express';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { leanHeap } from '#child';
import type { JobStore } from '#jobs';
import { Health } from './health.js';
import { createLog, type Log, nestLogger } from './log.js';
import { ProbesController } from './probes.controller.js';
import { ServiceSettings, serviceSettings } from './settings.js';

/** What every service has. */
export class Service {
  readonly settings = serviceSettings();
  readonly registry = new Registry();
  readonly log: Log;
  readonly health: Health;

  constructor(
    name: 'api' | 'worker' | 'reducer',
    readonly store: JobStore,
  ) {
    setFlagsFromString(leanHeap);
    collectDefaultMetrics({ register: this.registry });
    this.log = createLog(name);
    this.health = new Health(this.log);
    this.health.ready.add('store', () => store.ping());
  }
}

/** Provides a `Service` and its parts to every module, and answers `/healthz`, `/readyz` and `/metrics`. */
@Global()
@Module({ controllers: [ProbesController], exports: [Service, ServiceSettings, Health, Registry] })
class ServiceModule {}

/** A Nest application of the given module. It parses no bodies yet. */
export async function createApp(service: Service, module: DynamicModule) {
  const providers = [
    { provide: Service, useValue: service },
    { provide: ServiceSettings, useValue: service.settings },
    { provide: Health, useValue: service.health },
    { provide: Registry, useValue: service.registry },
  ];
  const root = { ...module, imports: [{ module: ServiceModule, providers }, ...(module.imports ?? [])] };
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
