import { Child } from '#child';
import { QueueModule, reduceQueue, type Work } from '#queue';
import { openStore } from '#store';
import { type Address, createApp, createService, listen, type RunningService } from '#service';
import type { StageMethods } from './stages.js';

/** Plans, reduces and assembles. The stages run in a child, so that locks and probes are served however long one computes. */
export async function startReducer(address: Address): Promise<RunningService> {
  const service = createService('reducer');
  const stages = new Child<StageMethods>({
    entry: new URL('stages.js', import.meta.url),
    name: "the reducer's process",
    onOutput: (line) => service.log.warn({ line }, "output of the reducer's process"),
  });
  const work: Work = {
    queues: [reduceQueue],
    // They share one core. Several hide the store's latency, and let a small job pass the plan of a large one.
    slots: 4,
    run: stages.remote.run,
    close: () => stages.close(),
  };
  const queue = QueueModule.consuming({ ...service, store: await openStore() }, work);
  return listen(await createApp(service, queue), service, address);
}
