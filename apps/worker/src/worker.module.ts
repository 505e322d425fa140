import { Injectable, Module } from '@nestjs/common';
import { Counter } from 'prom-client';
import { findServedManifest, listServedManifests } from '#checkpoint';
import { InputError, UnfitError } from '#errors';
import { generateQueue, type RunTask, trainedModels, trainQueue } from '#jobs';
import { RedisQueue, type Work } from '#queue';
import { type Address, createApp, listen, type RunningService, Service } from '#service';
import { LoadedModel, type OpenGenerator } from '#translation';

/** What loads the models: the engine, or a stand-in for it. */
export abstract class Models {
  abstract readonly open: OpenGenerator;
  abstract readonly train?: RunTask;
  /** Releases every model, loaded or loading. */
  abstract readonly close: () => Promise<void>;
}

/** Among a worker's models, this stands for training jobs. No manifest can have such a name. */
const training = '@train';
const roles = [training, trainedModels];

export function servedModels({ settings: { workerModels: chosen } }: Service): string[] {
  if (chosen.length > 0)
    return [...new Set(chosen)].map((name) => (roles.includes(name) ? name : findServedManifest(name).name));
  const names = listServedManifests().map(({ name }) => name);
  if (names.length === 0) throw new InputError('There is no model to serve. Put a manifest in KARUM_MODELS.');
  return [...names, ...roles];
}

@Injectable()
class ModelWork implements Work {
  /** With two shards in flight, one is fetched or stored while the other computes. */
  readonly slots = 2;
  readonly queues: string[];
  readonly run: RunTask;
  readonly close: Models['close'];

  constructor(service: Service, models: Models) {
    const names = new Map(
      servedModels(service).map((name) => [name === training ? trainQueue : generateQueue(name), name]),
    );
    const counter = (name: string, help: string) =>
      new Counter({ name, help, labelNames: ['model'], registers: [service.registry] });
    const segments = counter('karum_segments_total', 'Segments generated.');
    const loads = counter('karum_model_loads_total', 'Times that a model replaced another, or none.');
    const loaded = new LoadedModel(async (model, settings) => {
      const generator = await models.open(model, settings).catch((error: unknown) => {
        // Its weights or its device do not fit the job, and another worker's may.
        throw error instanceof InputError ? new UnfitError(error.message) : error;
      });
      loads.inc({ model: model.pinned.name });
      return generator;
    });
    this.queues = [...names.keys()].filter((queue) => queue !== trainQueue || models.train);
    this.close = models.close;
    this.run = (task, watch) => {
      if (task.queue === trainQueue) return models.train!(task, watch);
      const onSegment = () => segments.inc({ model: names.get(task.queue!) });
      // A download can take any time, and has time-outs of its own.
      const loading = setInterval(() => loaded.isLoading && watch.onProgress?.(), 500);
      return loaded.run(service.store, task, { ...watch, onSegment }).finally(() => clearInterval(loading));
    };
  }
}

const workerQueue = (service: Service, work: ModelWork) => new RedisQueue(service, work);

/** Runs the tasks that need a model. */
@Module({ providers: [ModelWork, { provide: RedisQueue, inject: [Service, ModelWork], useFactory: workerQueue }] })
class WorkerModule {}

export async function serveModels(service: Service, models: Models, address: Address = {}): Promise<RunningService> {
  const providers = [{ provide: Models, useValue: models }];
  return listen(await createApp(service, { module: WorkerModule, providers }), address);
}
