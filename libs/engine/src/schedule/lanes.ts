import { messageOf } from '#errors';
import { Chooser } from '../decode/choose.js';
import { Decoder } from '../decode/decoder.js';
import type { Network } from '../decode/network.js';
import type { Penalties } from '../decode/views.js';
import { Batch, type Task, workOf } from './batch.js';
import { type Allowance, halve, leastWaveRows, type Plan } from './layout.js';

/** Tasks that may share a batch. */
export interface Queue {
  waiting: Task[];
  plan: Plan;
  penalties: Penalties;
  /** Aborted to stop the queue's request, by its caller or by a batch that fails. */
  stop: AbortController;
}

const outOfMemory = /out.?of.?(device.)?memory|failed to allocate|bad_alloc|ALLOC_FAILED/i;

interface Lane {
  network: Network;
  decoder: Decoder;
  batch?: Batch;
  busy?: Promise<void>;
}

/**
 * Runs several batches at once, each in its own lane. Whole batches side by side use cores better than one batch
 * split among threads: small operators are not worth splitting, and one lane's bookkeeping overlaps another's sums.
 */
export class Lanes {
  private readonly lanes: Lane[];
  private queues: Queue[] = [];
  /** Whether a batch too large for one lane's allowance is using the memory of all. */
  private exclusive = false;

  /** Takes a network for each lane; lanes on one device share theirs. */
  constructor(
    networks: Network[],
    readonly allowance: Allowance,
  ) {
    this.lanes = networks.map((network) => ({ network, decoder: new Decoder(network) }));
  }

  add(queues: Queue[]): void {
    this.queues = [...new Set([...this.queues, ...queues])];
    this.dispatch();
  }

  async close(): Promise<void> {
    await Promise.all(this.lanes.map(async ({ busy }) => busy));
    for (const { decoder } of this.lanes) decoder.free();
    for (const network of new Set(this.lanes.map((lane) => lane.network))) await network.close();
  }

  private dispatch(): void {
    for (;;) {
      this.queues = this.queues.filter(({ waiting, stop }) => waiting.length > 0 && !stop.signal.aborted);
      const idle = this.lanes.filter(({ busy }) => !busy);
      const [queue] = this.queues;
      if (!queue || idle.length === 0 || this.exclusive) return;
      if (queue.plan.bytes > this.allowance.bytes) {
        if (idle.length < this.lanes.length) return;
        this.exclusive = true;
        for (const { decoder } of idle) decoder.free();
      }
      idle[0].busy = this.run(idle[0], queue);
    }
  }

  /** A lane's part of all unfinished work. No lane holds more, so that all end together. */
  private share({ plan, waiting }: Queue): number {
    const workIn = (tasks: Task[]) => tasks.reduce((sum, { width, steps }) => sum + workOf(width, steps), 0);
    const running = this.lanes.reduce((sum, { batch }) => sum + (batch?.work ?? 0), 0);
    const even = (running + workIn(this.queues.flatMap((queue) => queue.waiting))) / this.lanes.length;
    if (!plan.inWaves || this.lanes.some(({ batch }) => !batch)) return even;
    // With no lane to spare, a wave is not made small, and does not leave a small one behind.
    const least = Math.ceil(Math.min(leastWaveRows / waiting[0].width, plan.sources / 2));
    return waiting.length < 1.5 * least ? Infinity : Math.max(even, workIn(waiting.slice(0, least)));
  }

  private async run(lane: Lane, queue: Queue): Promise<void> {
    const { decoder, network } = lane;
    const { plan } = queue;
    const large = plan.bytes > this.allowance.bytes / 2;
    // Memory is reused from batch to batch, unless what is kept and what is needed could together be too much.
    if (large) decoder.free();
    try {
      lane.batch = new Batch(decoder, new Chooser(network, queue.penalties), plan, queue.waiting);
      await lane.batch.run(() => this.share(queue), queue.stop.signal);
    } catch (error) {
      decoder.free();
      const smaller = outOfMemory.test(messageOf(error)) && halve(plan);
      if (smaller) {
        queue.plan = smaller;
        this.allowance.rows = Math.min(this.allowance.rows, smaller.rows);
        this.allowance.waveRows = undefined;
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
