// Real workers in which a STAND-IN replaces the model: `stand-in-workers.js WORKERS SECONDS_A_SHARD DRAWS`.
import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { GenerateRequest, Generator, Outcome } from '#schemas';
import { openJobStore } from '#karum/kinds';
import { Service, type Log } from '#service';
import { serveModels } from '../../apps/worker/src/worker.module.js';

const [workers, seconds, drawCount] = process.argv.slice(2).map(Number);

/** Like a device, it computes one shard at a time. Its draws are the source with one word or another doubled. */
class StandIn implements Generator {
  private busy: Promise<unknown> = Promise.resolve();

  constructor(private readonly log: Log) {}

  async generate({ sources, onSource }: GenerateRequest): Promise<Outcome[]> {
    await (this.busy = this.busy.then(() => this.compute()));
    return sources.map((source, index) => {
      onSource?.(index);
      const words = source.split(' ');
      const textOf = (word: number) => words.toSpliced(word, 0, words[word]).join(' ');
      const draws = Array.from({ length: drawCount }, (_, i) => ({
        text: textOf(i % words.length),
        logProb: -1 - i,
        tokens: 10,
        from: 'stand-in',
      }));
      return { draws };
    });
  }

  rate = (): Promise<never> => Promise.reject(new Error('The stand-in rates nothing.'));

  async roundTrip(texts: string[]) {
    return texts.map((text) => ({ text, tokens: 1 }));
  }

  async close(): Promise<void> {}

  private async compute(): Promise<void> {
    const from = Date.now();
    await setTimeout(seconds * 1000);
    // A timer that fires late is not work.
    this.log.info({ from, to: from + seconds * 1000 }, 'computed');
  }
}

setMaxListeners(0, process);
for (let worker = 0; worker < workers; worker++) {
  const service = new Service('worker', await openJobStore());
  const generator = new StandIn(service.log);
  await serveModels(service, { open: async () => generator, close: () => generator.close() });
}
