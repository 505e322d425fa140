import { Module } from '@nestjs/common';
import { Child } from '#child';
import { reduceQueue } from '#jobs';
import { openJobStore } from '#karum/kinds';
import type { TaskMethods } from '#karum/task-process';
import { RedisQueue } from '#queue';
import { type Address, createApp, listen, type RunningService, Service } from '#service';

/** The tasks run in a child, so that locks and probes are served however long one computes. */
function reducerQueue(service: Service): RedisQueue {
  const child = new Child<TaskMethods>({
    entry: new URL(import.meta.resolve('#karum/task-process')),
    name: "the reducer's process",
    onOutput: (line) => service.log.warn({ line }, "output of the reducer's process"),
  });
  // The tasks share one core. Several hide the store's latency, and let a small job pass the plan of a large one.
  const work = { queues: [reduceQueue], slots: 4, run: child.remote.run, close: () => child.close() };
  return new RedisQueue(service, work);
}

/** Runs the tasks that need no model: plans, selections and assemblies. */
@Module({ providers: [{ provide: RedisQueue, inject: [Service], useFactory: reducerQueue }] })
class ReducerModule {}

export async function startReducer(address: Address): Promise<RunningService> {
  return listen(await createApp(new Service('reducer', await openJobStore()), { module: ReducerModule }), address);
}
