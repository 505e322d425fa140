import type { Ask, Hypothesis, Prefix, Search } from '#search';
import type { Chooser } from '../decode/choose.js';
import type { Decoder } from '../decode/decoder.js';
import { padded, type Plan } from './layout.js';

/** Searches of one source that run together, on one encoding and one tree of prefixes. */
export interface Task {
  tokens: number[];
  width: number;
  /** A guess at how many steps it takes. */
  steps: number;
  start(): Search[];
  /** Takes each search's results, or why there are none. */
  finish(result: Hypothesis[][] | string): void;
}

interface Running {
  task: Task;
  searches: Search[];
  position: number;
  error?: string;
}

const widthOf = ({ searches, error }: Running) => (error ? 0 : searches.reduce((sum, { width }) => sum + width, 0));

/** A guess, for sharing tasks among lanes. Later steps cost more, since attention has more to read. */
export const workOf = (width: number, steps: number, position = 0): number =>
  width * Math.max(steps ** 1.2 - position ** 1.2, 1);

/** Runs tasks step by step on one decoder. Finished rows leave at once, and unless it is a wave, others take their room. */
export class Batch {
  private running: Running[] = [];

  /** Other batches may be taking from the same `waiting` list. */
  constructor(
    private readonly decoder: Decoder,
    private readonly chooser: Chooser,
    private readonly plan: Plan,
    private readonly waiting: Task[],
  ) {}

  /** The work that is left. */
  get work(): number {
    return this.running.reduce((sum, one) => sum + workOf(widthOf(one), one.task.steps, one.position), 0);
  }

  /** Takes tasks up to its `share()` of the work, the first before it yields. On an error it puts unfinished ones back. */
  async run(share: () => number, signal: AbortSignal): Promise<void> {
    const { decoder, plan } = this;
    try {
      let admitted = this.admit(share, plan.sourceTokens);
      decoder.reset({ ...plan, sourceTokens: this.neededTokens() });
      while (this.running.length > 0) {
        while (admitted.length > 0) {
          signal.throwIfAborted();
          await decoder.add(admitted.splice(0, plan.encodeAtOnce).map(({ tokens }) => tokens));
        }
        signal.throwIfAborted();
        await this.step();
        await this.retire();
        if (plan.inWaves) continue;
        // Sources come longest first, so the padding can follow them down.
        const needed = this.neededTokens();
        if (this.running.length > 0 && needed <= 0.85 * decoder.sourceTokens) await decoder.shorten(needed);
        admitted = this.admit(share, decoder.sourceTokens);
      }
    } finally {
      this.waiting.unshift(...this.running.map(({ task }) => task));
    }
  }

  private admit(share: () => number, sourceTokens: number): Task[] {
    const { plan, waiting, running } = this;
    let room = running.reduce((left, one) => left - widthOf(one), plan.rows);
    // Sources enter in groups, which suits the encoder and keeps the rows at few distinct positions.
    if (waiting.length === 0 || room < plan.rows / 6 || plan.sources - running.length < plan.sources / 8) return [];
    const admitted: Task[] = [];
    for (let owed = share() - this.work; owed > 0 && running.length < plan.sources && waiting.length > 0;) {
      const [task] = waiting;
      if (task.width > room || task.tokens.length > sourceTokens) break;
      waiting.shift();
      owed -= workOf(task.width, task.steps);
      room -= task.width;
      admitted.push(task);
      running.push({ task, searches: task.start(), position: 0 });
    }
    return admitted;
  }

  /** The padding that holds the running sources, and the next one that could join them. */
  private neededTokens(): number {
    const next = this.plan.inWaves ? 0 : (this.waiting.at(0)?.tokens.length ?? 0);
    return padded(this.running.reduce((most, { task }) => Math.max(most, task.tokens.length), next));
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
    const answers = await this.chooser.answer(asks, await this.decoder.step(groups));
    let next = 0;
    for (const one of this.running) {
      one.position++;
      for (const search of one.searches) {
        const own = answers.slice(next === 0 ? 0 : ends[next - 1], ends[next++]);
        if (own.some((choices) => choices.length === 0)) one.error = 'the model gave a logit that is NaN or infinite';
        if (own.length > 0 && !one.error) search.advance(own);
      }
    }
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
