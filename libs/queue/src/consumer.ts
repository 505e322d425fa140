import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';
import { Handler, type RunTask } from './handler.js';
import { type Delivery, Intake } from './intake.js';
import { pause, within } from './pause.js';
import { Queues } from './queues.js';
import { type QueueContext, readTimes } from './settings.js';

export interface Work {
  queues: string[];
  /** How many tasks run at once. */
  slots: number;
  run: RunTask;
  /** Called last, when no task is running any more. */
  close(): Promise<void>;
}

const pollMilliseconds = 200;
/** For an aborted task to clear its marks in the store and go back to its queue. */
const abortMilliseconds = 5000;

/** A worker's or a reducer's side of the queues. `run` must leave this thread free to renew locks. */
export class Consumer implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly times = readTimes();
  private readonly queues: Queues;
  private readonly intake: Intake;
  private readonly handler: Handler;
  private readonly running = new Map<Delivery, Promise<void>>();
  private readonly stopTaking = new AbortController();
  private readonly stopRunning = new AbortController();
  private lastProgress = performance.now();
  private taking?: Promise<void>;
  private heartbeat?: NodeJS.Timeout;

  constructor(
    private readonly context: QueueContext,
    private readonly work: Work,
  ) {
    this.queues = new Queues(context.log);
    this.intake = new Intake(this.queues, work.queues, this.times.lock);
    this.handler = new Handler(context, this.queues, work.run);
    const { live, ready } = context.health;
    live.add('progress', () => {
      if (performance.now() - this.lastProgress > this.times.stuck) throw new Error('Nothing has moved for too long.');
    });
    ready.add('redis', () => this.queues.redis.ping());
    ready.add('store', () => context.store.names('active'));
    ready.add('taking', () => this.stopTaking.signal.throwIfAborted());
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.queues.tried;
    await this.beat();
    this.heartbeat = setInterval(() => void this.beat(), Math.min(this.times.lock / 4, 3000));
    this.taking = this.keepTaking();
  }

  /** Lets the running tasks finish within the grace period, and hands back the rest. */
  async beforeApplicationShutdown(): Promise<void> {
    this.stopTaking.abort(new Error('The service is stopping.'));
    const finished = Promise.resolve(this.taking).then(() => Promise.all(this.running.values()));
    await within(this.times.grace, finished);
    this.stopRunning.abort();
    await within(abortMilliseconds, finished);
    clearInterval(this.heartbeat);
    // These wait for the store or for a model to load, neither of which heeds a signal.
    await Promise.allSettled([...this.running.keys()].map((delivery) => delivery.moveToWait(delivery.token)));
    await Promise.all([this.work.close(), this.intake.close()]);
    await this.queues.close();
  }

  private async keepTaking(): Promise<void> {
    const { signal } = this.stopTaking;
    while (!signal.aborted) {
      if (this.running.size >= this.work.slots) {
        await Promise.race(this.running.values());
        continue;
      }
      const delivery = await this.take();
      if (delivery) this.start(delivery);
      else await pause(pollMilliseconds, signal);
    }
  }

  private async take(): Promise<Delivery | undefined> {
    try {
      const delivery = this.queues.isConnected ? await this.intake.take() : undefined;
      // Having nothing to do, or no Redis to ask, is not being stuck.
      if (this.running.size === 0) this.onProgress();
      return delivery;
    } catch (err) {
      this.context.log.warn({ err }, 'could not take a task');
      await pause(1000, this.stopTaking.signal);
      return undefined;
    }
  }

  private start(delivery: Delivery): void {
    const { onProgress } = this;
    const handled = this.handler.handle(delivery, { signal: this.stopRunning.signal, onProgress });
    this.running.set(
      delivery,
      handled.then(() => {
        this.running.delete(delivery);
        onProgress();
      }),
    );
  }

  /** A task whose lock is lost goes on: Redis may only have been emptied, and a second run is harmless. */
  private async beat(): Promise<void> {
    const locks = [...this.running.keys()].map((delivery) => delivery.extendLock(delivery.token, this.times.lock));
    await Promise.allSettled([...locks, this.intake.announce()]);
  }

  private readonly onProgress = (): void => {
    this.lastProgress = performance.now();
  };
}
