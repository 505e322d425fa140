import type { Tokenizer } from '#checkpoint';
import { messageOf } from '#errors';
import { Decoder } from '../decode/decoder.js';
import type { Network } from '../decode/network.js';
import { fairShare } from '../schedule/admit.js';
import { halve, type LaneBudget } from '../schedule/plan.js';
import { Batch, type Queue } from './batch.js';

const outOfMemory = /out.?of.?(device.)?memory|failed to allocate|bad_alloc|ALLOC_FAILED/i;

type Lane = { decoder: Decoder; batch?: Batch; busy?: Promise<void> };

/**
 * Runs several batches at once, each in its own lane. Whole batches side by side use cores better than one batch
 * split among threads: small operators are not worth splitting, and one lane's bookkeeping overlaps another's sums.
 */
export class Lanes {
  private readonly lanes: Lane[];
  private queues: Queue[] = [];
  /** Whether a batch too large for one lane's budget is using the memory of all. */
  private exclusive = false;

  /** Takes a network for each lane; lanes on one device share theirs. */
  constructor(
    networks: Network[],
    private readonly tokenizer: Tokenizer,
    readonly budget: LaneBudget,
  ) {
    this.lanes = networks.map((network) => ({ decoder: new Decoder(network) }));
  }

  add(queues: Queue[]): void {
    this.queues = [...new Set([...this.queues, ...queues])];
    this.dispatch();
  }

  async close(): Promise<void> {
    await Promise.all(this.lanes.map(async ({ busy }) => busy));
    for (const { decoder } of this.lanes) decoder.free();
    for (const network of new Set(this.lanes.map((lane) => lane.decoder.network))) await network.close();
  }

  private dispatch(): void {
    for (;;) {
      this.queues = this.queues.filter(({ waiting, stop }) => waiting.length > 0 && !stop.signal.aborted);
      const idle = this.lanes.filter(({ busy }) => !busy);
      const [queue] = this.queues;
      if (!queue || idle.length === 0 || this.exclusive) return;
      if (queue.plan.bytes > this.budget.bytes) {
        if (idle.length < this.lanes.length) return;
        this.exclusive = true;
        for (const { decoder } of idle) decoder.free();
      }
      idle[0].busy = this.run(idle[0], queue);
    }
  }

  private share({ plan, waiting }: Queue): number {
    const [running, queued] = [this.lanes.map(({ batch }) => batch?.loads), this.queues.map((queue) => queue.waiting)];
    return fairShare(plan, waiting, running, queued);
  }

  private async run(lane: Lane, queue: Queue): Promise<void> {
    const { decoder } = lane;
    const { plan } = queue;
    const large = plan.bytes > this.budget.bytes / 2;
    // Memory is reused from batch to batch, unless what is kept and what is needed could together be too much.
    if (large) decoder.free();
    try {
      lane.batch = new Batch(decoder, this.tokenizer, queue);
      await lane.batch.run(() => this.share(queue));
    } catch (error) {
      decoder.free();
      const smaller = outOfMemory.test(messageOf(error)) && halve(plan);
      if (smaller) {
        queue.plan = smaller;
        this.budget.rows = Math.min(this.budget.rows, smaller.rows);
        this.budget.waveRows = undefined;
        this.add([queue]);
      } else {
        queue.stop.abort(error);
      }
    }
    if (large) decoder.free();
    lane.busy = lane.batch = undefined;
    this.exclusive = false;
    this.dispatch();
  }
}
