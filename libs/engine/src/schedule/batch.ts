import type { Ask, Hypothesis, Prefix, Search } from '#search';
import type { Chooser } from '../decode/choose.js';
import type { Decoder } from '../decode/decoder.js';
import { padded, type Plan } from './layout.js';

/** Searches of one source that run together, on one encoding and one tree of prefixes. */
export interface Task {
  tokens: number[];
  width: number;
  start(): Search[];
  /** Takes each search's results, or why there are none. */
  finish(result: Hypothesis[][] | string): void;
}

interface Running {
  task: Task;
  searches: Search[];
  error?: string;
}

const widthOf = ({ searches, error }: Running) => (error ? 0 : searches.reduce((sum, { width }) => sum + width, 0));

/** Runs tasks step by step on one decoder. Finished rows leave at once, and waiting tasks take their room. */
export class Batch {
  private running: Running[] = [];

  /** Other batches may be taking from the same `waiting` list. */
  constructor(
    private readonly decoder: Decoder,
    private readonly chooser: Chooser,
    private readonly plan: Plan,
    private readonly waiting: Task[],
  ) {}

  get size(): number {
    return this.running.length;
  }

  /** Takes up to `share()` tasks, the first of them before it yields. On an error it puts unfinished tasks back. */
  async run(share: () => number, signal: AbortSignal): Promise<void> {
    try {
      let admitted = this.admit(share(), this.plan.sourceTokens);
      this.decoder.reset(this.plan);
      while (this.running.length > 0) {
        while (admitted.length > 0) {
          signal.throwIfAborted();
          await this.decoder.add(admitted.splice(0, this.plan.encodeAtOnce).map(({ tokens }) => tokens));
        }
        signal.throwIfAborted();
        await this.shorten();
        await this.step();
        await this.retire();
        admitted = this.admit(share(), this.decoder.sourceTokens);
      }
    } finally {
      this.waiting.unshift(...this.running.map(({ task }) => task));
    }
  }

  private admit(share: number, sourceTokens: number): Task[] {
    const { plan, waiting, running } = this;
    let room = running.reduce((left, one) => left - widthOf(one), plan.rows);
    // Sources enter in groups, which suits the encoder and keeps the rows at few distinct positions.
    if (room < plan.rows / 6 || plan.sources - running.length < plan.sources / 8) return [];
    const admitted: Task[] = [];
    while (running.length < share && running.length < plan.sources && waiting.length > 0 && waiting[0].width <= room) {
      if (waiting[0].tokens.length > sourceTokens) break;
      const task = waiting.shift()!;
      room -= task.width;
      admitted.push(task);
      running.push({ task, searches: task.start() });
    }
    return admitted;
  }

  /** Sources come longest first, so the padding can follow them down. */
  private async shorten(): Promise<void> {
    const next = this.waiting.at(0)?.tokens.length ?? 0;
    const needed = padded(this.running.reduce((most, { task }) => Math.max(most, task.tokens.length), next));
    if (needed <= 0.85 * this.decoder.sourceTokens) await this.decoder.shorten(needed);
  }

  private async step(): Promise<void> {
    const asks: Ask[] = [];
    const ends: number[] = [];
    const groups = this.running.map(({ searches }) => {
      const distinct = new Set<Prefix>();
      for (const search of searches) {
        for (const ask of search.asks()) {
          asks.push(ask);
          distinct.add(ask.prefix);
        }
        ends.push(asks.length);
      }
      return [...distinct];
    });
    const step = await this.decoder.step(groups);
    const answers = await this.chooser.answer(asks, step);
    const sound = step.normaliser.every(Number.isFinite);
    let next = 0;
    this.running.forEach((one, source) => {
      if (!sound && !groups[source].every((prefix) => Number.isFinite(step.normaliser[prefix.row]))) {
        one.error = 'the model gave a logit that is NaN or infinite';
      }
      for (const search of one.searches) {
        const own = answers.slice(next === 0 ? 0 : ends[next - 1], ends[next++]);
        if (own.length > 0 && !one.error) search.advance(own);
      }
    });
  }

  /** Hands over finished tasks, and moves the last sources into the places they leave. */
  private async retire(): Promise<void> {
    const { running } = this;
    const order = running.map((_, place) => place);
    for (let place = running.length - 1; place >= 0; place--) {
      const one = running[place];
      if (widthOf(one) > 0) continue;
      one.task.finish(one.error ?? one.searches.map((search) => search.results()));
      order[place] = order[order.length - 1];
      order.pop();
    }
    if (order.length === running.length) return;
    this.running = order.map((place) => running[place]);
    await this.decoder.keep(order);
  }
}
