import { Child } from '#child';
import { IsolatedEngine } from '#engine';
import { openJobStore } from '#karum/kinds';
import type { TaskMethods } from '#karum/task-process';
import type { ServeOptions } from '#schemas';
import { type RunningService, Service } from '#service';
import { type Models, servedModels, serveModels } from './worker.module.js';

/** Takes no shard unless the device is there and passes its self-test. */
export async function startWorker({ device = 'auto', threads, ...address }: ServeOptions): Promise<RunningService> {
  const service = new Service('worker', await openJobStore());
  const names = servedModels(service);
  const engine = new IsolatedEngine((line) => service.log.warn({ line }, "output of the model's process"));
  const { description } = await engine.resolveDevice(device);
  service.log.info({ device: description, models: names }, 'device ready');
  const models: Models = {
    async open({ pinned }, { precision }) {
      const generator = await engine.openGenerator({ model: pinned, device, precision, threads });
      // `auto` chooses again for each precision, so this may not be the device that was tested.
      service.log.info({ model: pinned.name, precision, device: generator.device }, 'model loaded');
      return generator;
    },
    // The process ends with the task, which gives its memory back.
    async train(task, watch) {
      const child = new Child<TaskMethods>({
        entry: new URL(import.meta.resolve('#karum/task-process')),
        name: 'the training process',
        onOutput: (line) => service.log.warn({ line }, 'output of the training process'),
      });
      return child.remote.run(task, { ...watch, device, threads }).finally(() => child.close());
    },
    close: () => engine.close(),
  };
  return serveModels(service, models, address);
}
