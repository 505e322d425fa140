import { Worker } from 'node:worker_threads';
import { Channel, forwarding } from './channel.js';

/** The asynchronous methods `T` on another thread, where they can compute without holding up this one. */
export class Thread<T> {
  /** A call starts the thread if there is none. If it dies, every call in flight rejects. */
  readonly remote = forwarding<T>((method, args) => this.call(method, args));
  /** The calls in flight. Without any, the thread does not keep the process alive. */
  calls = 0;
  private current?: { worker: Worker; channel: Channel };

  /** `entry` is the path of a module that calls `answerThread`. `name` is for errors. */
  constructor(
    private readonly entry: string,
    private readonly name: string,
  ) {}

  get isRunning(): boolean {
    return this.current !== undefined;
  }

  /** Lets the thread load its modules before the first call. */
  start(): void {
    if (this.current) return;
    // The program's own flags, such as --input-type, may not suit this entry.
    const worker = new Worker(this.entry, { execArgv: [] });
    const channel = new Channel((message) => worker.postMessage(message));
    let cause: Error | undefined;
    worker.on('message', channel.receive);
    worker.on('error', (error: Error) => (cause = error));
    worker.on('exit', (code) => {
      this.current = undefined;
      channel.rejectAll(new Error(`${this.name} died (${cause?.message ?? `exit code ${code}`})`, { cause }));
    });
    worker.unref();
    this.current = { worker, channel };
  }

  async close(): Promise<void> {
    await this.current?.worker.terminate();
  }

  private async call(method: string, args: unknown[]): Promise<unknown> {
    this.start();
    const { worker, channel } = this.current!;
    if (this.calls++ === 0) worker.ref();
    try {
      return await channel.call(method, args);
    } finally {
      if (--this.calls === 0) worker.unref();
    }
  }
}
