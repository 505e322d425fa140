import type { ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Child, forwarding } from '#child';
import { DamagedError, InputError, LimitError, messageOf } from '#errors';
import { pause } from '#jobs';
import { serverLimits } from '#schemas';
import { Service } from '#service';
import type { HelperMethods } from './helper-process.js';

interface Helper {
  child: Child<HelperMethods>;
  /** What it has printed in its present piece of work. */
  output: string[];
}

const entry = new URL('helper-process.js', import.meta.url);
const idleMilliseconds = 60_000;
/** Work whose client has left may still end by itself, which is cheaper than starting another helper. */
const graceMilliseconds = 1000;

/** Each kind of work has its own turns, so that slow downloads never hold up a submission, and its own deadline. */
const kinds = {
  submit: { atOnce: 4, seconds: 900 },
  train: { atOnce: 4, seconds: 900 },
  trainOnJob: { atOnce: 2, seconds: 3600 },
  compare: { atOnce: 2, seconds: 3600 },
  differences: { atOnce: 2, seconds: 900 },
  preview: { atOnce: 2, seconds: 60 },
  pool: { atOnce: 2, seconds: 60 },
  histogram: { atOnce: 2, seconds: 900 },
  summary: { atOnce: 2, seconds: 900 },
  retry: { atOnce: 2, seconds: 3600 },
  repair: { atOnce: 1, seconds: 3600 },
  download: { atOnce: 8, seconds: 24 * 3600 },
} satisfies Record<keyof HelperMethods, object>;

/** Runs each piece of work alone in a helper process. Helpers start when they are needed and end when they are idle. */
@Injectable()
export class HelperPool {
  private readonly idle = new Map<Helper, NodeJS.Timeout>();
  private readonly turns = new Map(Object.entries(kinds).map(([method, { atOnce }]) => [method, pLimit(atOnce)]));

  constructor(private readonly service: Service) {}

  /** The helpers' methods, for one request: the work ends when its client leaves. */
  for(response: ServerResponse): HelperMethods {
    return forwarding<HelperMethods>((method, args) => this.turns.get(method)!(() => this.run(method, args, response)));
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([...this.idle.keys()].map(({ child }) => child.close()));
  }

  /** A helper is used again after a refusal, but not after its work broke off. */
  private async run(method: string, args: unknown[], response: ServerResponse): Promise<unknown> {
    if (response.closed) throw new Error('The client has gone.');
    const helper = this.borrow();
    const { seconds } = kinds[method as keyof HelperMethods];
    const ended = new AbortController();
    const endAfter = (milliseconds: number) =>
      pause(milliseconds, ended.signal).then(() => (ended.signal.aborted ? undefined : helper.child.close()));
    const [started, leave] = [performance.now(), () => void endAfter(graceMilliseconds)];
    void endAfter(seconds * 1000);
    response.once('close', leave);
    try {
      const result = await helper.child.call(method, args).finally(() => ended.abort());
      this.keep(helper);
      return result;
    } catch (error) {
      if (error instanceof InputError || error instanceof DamagedError) this.keep(helper);
      else await helper.child.close();
      if (performance.now() - started < seconds * 1000 - 50) throw explained(error, helper.output);
      throw new LimitError(`The work is over the limit of ${seconds} seconds. Divide the file.`);
    } finally {
      response.off('close', leave);
    }
  }

  private borrow(): Helper {
    const idle = [...this.idle.keys()].at(-1);
    if (idle) {
      clearTimeout(this.idle.get(idle));
      this.idle.delete(idle);
      idle.output.length = 0;
      return idle;
    }
    const output: string[] = [];
    const onOutput = (line: string) => {
      output.push(line);
      this.service.log.warn({ line }, 'output of a helper');
    };
    return { child: new Child({ entry, name: 'a helper', onOutput }), output };
  }

  private keep(helper: Helper): void {
    const retire = () => this.idle.delete(helper) && void helper.child.close();
    this.idle.set(helper, setTimeout(retire, idleMilliseconds).unref());
  }
}

/** Only the helper's own watch on its memory (SIGUSR2), or V8's last words, show that the file was too large. */
function explained(error: unknown, output: string[]): unknown {
  const death = /^a helper died \((.*)\)$/.exec(messageOf(error))?.[1];
  if (death === undefined) return error;
  if (death === 'SIGUSR2' || output.some((line) => /out of memory|invalid (array|size|table)/i.test(line))) {
    return new LimitError(
      `The file needs over the limit of ${serverLimits.readingBytes} bytes of memory. Use CSV or JSON Lines.`,
    );
  }
  return Object.assign(
    new Error(`The process that did the work died (${death}). The server's log has its last words.`),
    { name: 'HelperError' },
  );
}
