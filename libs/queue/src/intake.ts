import { randomUUID } from 'node:crypto';
import { createRedisBackend, type Job, Worker } from 'bullmq';
import type { Task } from '#jobs';
import type { Queues } from './queues.js';

export type Message = Job<Task> & { token: string };

/**
 * Takes tasks from several queues, most urgent first. It asks and never blocks: BullMQ can wait on one queue only, and
 * a connection that is blocked does not notice when it has stopped hearing.
 */
export class Intake {
  readonly id = randomUUID();
  /** Until when each queue is left alone. */
  private readonly resting = new Map<string, number>();
  private workers: Worker<Task>[];

  constructor(
    private readonly queues: Queues,
    names: string[],
    lock: number,
  ) {
    // BullMQ would drop a task that stalls twice, which two preemptions can cause. The task loop sets the limit.
    const stalls = { lockDuration: lock, stalledInterval: Math.ceil(lock / 4), maxStalledCount: 2 ** 30 };
    this.workers = names.map((name) => {
      const worker = new Worker<Task>(name, null, { ...queues.options, ...stalls }, (_, options) =>
        createRedisBackend(name, options),
      );
      void worker.on('error', () => {}).startStalledCheckTimer();
      return worker;
    });
  }

  async take(): Promise<Message | undefined> {
    for (const worker of await this.byUrgency()) {
      if (performance.now() < (this.resting.get(worker.name) ?? 0)) continue;
      const message = await worker.getNextJob(randomUUID(), { block: false });
      if (!message) continue;
      // A tie goes to the queue taken from last, whose model is loaded.
      this.workers = [worker, ...this.workers.filter((other) => other !== worker)];
      return message as Message;
    }
    return undefined;
  }

  /** Gives other consumers the time to take what this one hands back. */
  rest(name: string, milliseconds: number): void {
    this.resting.set(name, performance.now() + milliseconds);
  }

  async announce(): Promise<void> {
    await Promise.all(this.workers.map(({ name }) => this.queues.announce(name, this.id)));
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      this.workers.flatMap((worker) => [this.queues.retire(worker.name, this.id), worker.close(true)]),
    );
  }

  private async byUrgency(): Promise<Worker<Task>[]> {
    if (this.workers.length === 1) return this.workers;
    const heads = this.workers.map(async (worker) => {
      const first = await this.queues.named(worker.name).getJobs(['wait', 'prioritized'], 0, 0, true);
      return { worker, rank: Math.min(...first.map((message) => message?.priority ?? Infinity)) };
    });
    const waiting = (await Promise.all(heads)).filter(({ rank }) => rank < Infinity);
    return waiting.sort((a, b) => a.rank - b.rank).map(({ worker }) => worker);
  }
}
