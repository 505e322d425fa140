import pLimit from 'p-limit';
import { Child } from '#child';
import { LimitError, messageOf } from '#errors';
import { type SegmentPlace, serverLimits } from '#job';
import type { Download, HelperMethods, Order } from './main.js';

type Helper = Child<HelperMethods>;

const idleMilliseconds = 60_000;

function valueOf<T>(outcome: { value: T } | { error: object }): T {
  if ('error' in outcome) throw Object.assign(new Error(), outcome.error);
  return outcome.value;
}

/** Runs each piece of work alone in a helper process. Helpers start when they are needed and end when they are idle. */
export class HelperPool {
  private readonly idle = new Map<Helper, NodeJS.Timeout>();
  /** Each kind of work has its own turns, so that slow downloads never hold up a submission. */
  private readonly turns = { submit: pLimit(4), download: pLimit(8), pool: pLimit(2), histogram: pLimit(2) };

  async submit(order: Order) {
    return valueOf(await this.turns.submit(() => this.lend((helper) => helper.call('submit', order))));
  }

  async preview(order: Order) {
    return valueOf(await this.turns.submit(() => this.lend((helper) => helper.call('preview', order))));
  }

  async pool(place: SegmentPlace & { id: string }) {
    return valueOf(await this.turns.pool(() => this.lend((helper) => helper.call('pool', place))));
  }

  async histogram(id: string) {
    return valueOf(await this.turns.histogram(() => this.lend((helper) => helper.call('histogram', id))));
  }

  /** Hands the output's bytes to `send`, which sets the pace. */
  async download(query: Download, send: (chunk: Buffer) => Promise<void>): Promise<void> {
    const relay = async (helper: Helper) => {
      const opened = await helper.call('openDownload', query);
      if ('error' in opened) return opened;
      const read = async () => valueOf(await helper.call('readDownload', undefined));
      for (let chunk = await read(); chunk; chunk = await read()) await send(chunk);
      return opened;
    };
    valueOf(await this.turns.download(() => this.lend(relay)));
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([...this.idle.keys()].map((helper) => helper.close()));
  }

  /** A helper whose work broke off is not used again. */
  private async lend<T>(work: (helper: Helper) => Promise<T>): Promise<T> {
    const helper =
      [...this.idle.keys()].at(-1) ?? new Child({ entry: new URL('main.js', import.meta.url), name: 'a helper' });
    clearTimeout(this.idle.get(helper));
    this.idle.delete(helper);
    try {
      const result = await work(helper);
      const retire = () => this.idle.delete(helper) && void helper.close();
      this.idle.set(helper, setTimeout(retire, idleMilliseconds).unref());
      return result;
    } catch (error) {
      await helper.close();
      // The first is the helper's own watch on its memory, and the others are V8's.
      if (!/\((SIGUSR2|SIGABRT|SIGTRAP)\)$/.test(messageOf(error))) throw error;
      throw new LimitError(
        `The file needs over the limit of ${serverLimits.readingBytes} bytes of memory. Use CSV or JSON Lines.`,
      );
    }
  }
}
