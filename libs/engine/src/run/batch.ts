import type { Tokenizer } from '#checkpoint';
import type { Outcome } from '#schemas';
import type { Prefix, TokenQuery } from '#search';
import { answerQueries } from '../decode/choose.js';
import type { Decoder } from '../decode/decoder.js';
import { admit, type Load } from '../schedule/admit.js';
import { type BatchPlan, padded } from '../schedule/plan.js';
import type { SearchTask } from '../schedule/task.js';
import { tuning } from '../schedule/tuning.js';
import { RunningTask, type SearchSettings } from './searches.js';

/** Tasks that may share a batch. Several lanes take from one queue. */
export interface Queue {
  waiting: SearchTask[];
  plan: BatchPlan;
  settings: SearchSettings;
  /** Aborted to stop the queue's request, by its caller or by a batch that fails. */
  stop: AbortController;
  finish(task: SearchTask, outcome: Outcome): void;
}

/** Runs tasks step by step on one decoder. Finished rows leave at once, and unless it is a wave, others take their room. */
export class Batch {
  private running: RunningTask[] = [];

  constructor(
    private readonly decoder: Decoder,
    private readonly tokenizer: Tokenizer,
    private readonly queue: Queue,
  ) {}

  get loads(): Load[] {
    return this.running.map(({ task, width, position }) => ({ source: task.source, width, position }));
  }

  /** Takes tasks up to its `share()` of the work, the first before it yields. On an error it puts unfinished ones back. */
  async run(share: () => number): Promise<void> {
    const { decoder, tokenizer } = this;
    const { plan, waiting, settings, stop } = this.queue;
    const take = (padding: number) => {
      const tasks = waiting.splice(0, admit(plan, this.loads, waiting, padding, share));
      for (const task of tasks) this.running.push(new RunningTask(task, settings, decoder.network.spec, tokenizer));
      return tasks.map(({ source }) => source.tokens);
    };
    // The padding that holds the running sources, and the next one that could join them.
    const neededPadding = () => {
      const next = plan.inWaves ? 0 : (waiting.at(0)?.source.tokens.length ?? 0);
      return padded(this.running.reduce((most, { task }) => Math.max(most, task.source.tokens.length), next));
    };
    try {
      let unencoded = take(plan.sourceTokens);
      decoder.reset({ ...plan, sourceTokens: neededPadding() });
      while (this.running.length > 0) {
        while (unencoded.length > 0 && !stop.signal.aborted) await decoder.add(unencoded.splice(0, plan.encodeAtOnce));
        stop.signal.throwIfAborted();
        await this.step();
        await this.retire();
        if (plan.inWaves) continue;
        // Sources come longest first, so the padding can follow them down.
        const needed = neededPadding();
        if (this.running.length > 0 && needed <= tuning.shortenAt * decoder.sourceTokens) await decoder.shorten(needed);
        unencoded = take(decoder.sourceTokens);
      }
    } finally {
      waiting.unshift(...this.running.map(({ task }) => task));
    }
  }

  private async step(): Promise<void> {
    const queries: TokenQuery[] = [];
    const ends: number[] = [];
    const groups = this.running.map(({ searches, forcedPrefixes, position }) => {
      const distinct = new Set<Prefix>();
      for (const search of searches) {
        for (const query of position < forcedPrefixes.length ? [] : search.queries()) {
          queries.push(query);
          distinct.add(query.prefix);
        }
        ends.push(queries.length);
      }
      return position < forcedPrefixes.length ? [forcedPrefixes[position]] : [...distinct];
    });
    const answers = await answerQueries(this.decoder.network, queries, await this.decoder.step(groups));
    let next = 0;
    for (const one of this.running) {
      one.position++;
      for (const search of one.searches) {
        const own = answers.slice(next === 0 ? 0 : ends[next - 1], ends[next++]);
        if (own.some((tokens) => tokens.length === 0)) one.error = 'the model gave a logit that is NaN or infinite';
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
      if (one.width > 0) continue;
      this.queue.finish(one.task, one.error ? { error: one.error } : { draws: one.draws() });
      order[place] = order[order.length - 1];
      order.pop();
    }
    if (order.length === running.length) return;
    this.running = order.map((place) => running[place]);
    await this.decoder.keep(order);
  }
}
