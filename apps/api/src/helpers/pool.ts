import pLimit from 'p-limit';
import { Child, forwarding } from '#child';
import { InputError, LimitError, messageOf } from '#errors';
import { serverLimits } from '#schemas';
import type { HelperMethods } from './helper-process.js';

type Helper = Child<HelperMethods>;

const idleMilliseconds = 60_000;

/** Runs each piece of work alone in a helper process. Helpers start when they are needed and end when they are idle. */
export class HelperPool {
  private readonly idle = new Map<Helper, NodeJS.Timeout>();
  /** Each kind of work has its own turns, so that slow downloads never hold up a submission. */
  private readonly turns = {
    submit: pLimit(4),
    preview: pLimit(2),
    download: pLimit(8),
    pool: pLimit(2),
    histogram: pLimit(2),
  };

  /** Each call waits for its turn, and then for a helper. */
  readonly remote = forwarding<HelperMethods>((method, args) =>
    this.turns[method as keyof HelperMethods](() => this.lend((helper) => helper.call(method, args))),
  );

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([...this.idle.keys()].map((helper) => helper.close()));
  }

  /** A helper is used again after a refusal, but not after its work broke off. */
  private async lend<T>(work: (helper: Helper) => Promise<T>): Promise<T> {
    const helper =
      [...this.idle.keys()].at(-1) ??
      new Child({ entry: new URL('helper-process.js', import.meta.url), name: 'a helper' });
    clearTimeout(this.idle.get(helper));
    this.idle.delete(helper);
    try {
      const result = await work(helper);
      this.keep(helper);
      return result;
    } catch (error) {
      if (error instanceof InputError) {
        this.keep(helper);
        throw error;
      }
      await helper.close();
      // The first is the helper's own watch on its memory, and the others are V8's.
      if (!/\((SIGUSR2|SIGABRT|SIGTRAP)\)$/.test(messageOf(error))) throw error;
      throw new LimitError(
        `The file needs over the limit of ${serverLimits.readingBytes} bytes of memory. Use CSV or JSON Lines.`,
      );
    }
  }

  private keep(helper: Helper): void {
    const retire = () => this.idle.delete(helper) && void helper.close();
    this.idle.set(helper, setTimeout(retire, idleMilliseconds).unref());
  }
}
