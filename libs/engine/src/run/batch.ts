import { setImmediate } from 'node:timers/promises';
import type { Spelling } from '#checkpoint';
import type { Prefix, TokenQuery } from '#search';
import { answerQueries } from '../decode/choose.js';
import type { Decoder } from '../decode/decoder.js';
import { hasRoom } from '../schedule/admit.js';
import { padded } from '../schedule/plan.js';
import { tuning } from '../schedule/tuning.js';
import type { BatchOrder, BatchReport, Finished, Intake } from './orders.js';
import { RunningTask } from './searches.js';

/** Runs tasks step by step on one decoder. Finished rows leave at once, and unless it is a wave, others take their room. */
export class Batch {
  private running: RunningTask[] = [];
  private readonly finished: Finished[] = [];
  /** The latest answer to a report. */
  private intake: Intake;
  /** The steps go on while a report waits for its answer, so a busy main thread does not hold them up. */
  private asking?: Promise<Intake>;
  private isAnswered = false;
  private reported = performance.now();

  constructor(
    private readonly decoder: Decoder,
    private readonly spelling: Spelling,
    private readonly order: BatchOrder,
  ) {
    this.intake = order.intake;
  }

  /** Gives the finished tasks that it has not reported. */
  async run(): Promise<Finished[]> {
    const { decoder, spelling } = this;
    const { plan, settings, signal } = this.order;
    const take = ({ tasks }: Intake) => {
      for (const task of tasks) this.running.push(new RunningTask(task, settings, decoder.network.spec, spelling));
      return tasks.map(({ source }) => source.tokens);
    };
    let unencoded = take(this.intake);
    decoder.reset({ ...plan, sourceTokens: this.neededPadding() });
    while (this.running.length > 0 || this.asking) {
      if (unencoded.length > 0) decoder.add(unencoded.splice(0, plan.encodeAtOnce));
      else if (this.asking && (this.isAnswered || this.running.length === 0)) {
        unencoded = take((this.intake = await this.asking));
        this.asking = undefined;
      } else {
        this.step();
        this.retire();
        if (!this.asking && this.running.length > 0) {
          if (!plan.inWaves) this.shorten();
          this.report();
        }
      }
      await setImmediate();
      signal.throwIfAborted();
    }
    return this.finished;
  }

  /** The padding that holds the running sources, and the next one that could join them. */
  private neededPadding(): number {
    const { inWaves, leastPadding } = this.order.plan;
    const next = Math.max(leastPadding, inWaves ? 0 : this.intake.nextLength);
    return padded(this.running.reduce((most, { task }) => Math.max(most, task.source.tokens.length), next));
  }

  /** Sources come longest first, so the padding can follow them down. It must not while tasks are on their way. */
  private shorten(): void {
    const needed = this.neededPadding();
    if (needed <= tuning.shortenAt * this.decoder.sourceTokens) this.decoder.shorten(needed);
  }

  /** Reports at once when that may bring tasks, and otherwise now and then, to spare the main thread. */
  private report(): void {
    const { plan, onReport } = this.order;
    const mayRefill = !plan.inWaves && !this.intake.wasRefused && hasRoom(plan, this.running);
    if (!mayRefill && performance.now() - this.reported < tuning.reportMilliseconds) return;
    const report: BatchReport = {
      finished: this.finished.splice(0),
      running: this.running.map(({ task, width, position }) => [task.id, width, position]),
      padding: this.decoder.sourceTokens,
    };
    this.reported = performance.now();
    this.isAnswered = false;
    this.asking = onReport(report);
    const settle = () => (this.isAnswered = true);
    this.asking.then(settle, settle);
  }

  private step(): void {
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
    const answers = answerQueries(this.decoder.network, queries, this.decoder.step(groups));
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

  /** Sets aside finished tasks, and moves the last sources into the places they leave. */
  private retire(): void {
    const { running } = this;
    const order = running.map((_, place) => place);
    for (let place = running.length - 1; place >= 0; place--) {
      const one = running[place];
      if (one.width > 0) continue;
      this.finished.push([one.task.id, one.error ? { error: one.error } : { draws: one.draws() }]);
      order[place] = order[order.length - 1];
      order.pop();
    }
    if (order.length === running.length) return;
    this.running = order.map((place) => running[place]);
    this.decoder.keep(order);
  }
}
