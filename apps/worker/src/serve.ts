import { Counter } from 'prom-client';
import { InputError } from '#errors';
import type { Generator } from '#schemas';
import { findServedManifest, listServedManifests } from '#checkpoint';
import { LoadedModel, type OpenGenerator, runTask } from '#translation';
import { generateQueue, QueueModule, type Work } from '#queue';
import { openStore } from '#store';
import { type Address, createApp, listen, type RunningService, type Service } from '#service';

export interface Models {
  open: OpenGenerator;
  /** Releases every model, loaded or loading. */
  close: Generator['close'];
}

export function servedModels(): string[] {
  const chosen = process.env.KARUM_WORKER_MODELS?.split(/[\s,]+/).filter(Boolean) ?? [];
  const manifests = chosen.length > 0 ? [...new Set(chosen)].map(findServedManifest) : listServedManifests();
  if (manifests.length === 0) throw new InputError('There is no model to serve. Put a manifest in KARUM_MODELS.');
  return manifests.map(({ name }) => name);
}

/** Generates the shards of the named models. */
export async function serveModels(
  service: Service,
  names: string[],
  models: Models,
  address: Address,
): Promise<RunningService> {
  const { registry } = service;
  const store = await openStore();
  const counter = (name: string, help: string) =>
    new Counter({ name, help, labelNames: ['model'], registers: [registry] });
  const segments = counter('karum_segments_total', 'Segments generated.');
  const loads = counter('karum_model_loads_total', 'Times that a model replaced another, or none.');
  const loaded = new LoadedModel(async (model, settings) => {
    const generator = await models.open(model, settings);
    loads.inc({ model: model.pinned.name });
    return generator;
  });

  const run: Work['run'] = async (task, context) => {
    const onSegment = () => task.stage === 'generate' && segments.inc({ model: task.modelName });
    // A download can take any time, and has time-outs of its own.
    const loading = setInterval(() => loaded.isLoading && context.onProgress?.(), 500);
    try {
      return await loaded.use((generator) => runTask(store, task, { ...context, generator, onSegment }));
    } finally {
      clearInterval(loading);
    }
  };
  // With two shards in flight, one is fetched or stored while the other computes.
  const work = { queues: names.map(generateQueue), slots: 2, run, close: models.close };
  return listen(await createApp(service, QueueModule.consuming({ ...service, store }, work)), service, address);
}
