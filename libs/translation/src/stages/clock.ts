import { setImmediate } from 'node:timers/promises';
import type { Watch } from '#jobs';

/** Times a stage, and lets its long loops share the thread with requests, lock renewals and the engine. */
export class Clock {
  private readonly started = performance.now();
  private lastPause = this.started;

  constructor(private readonly watch: Watch) {}

  get seconds(): number {
    return Math.round(performance.now() - this.started) / 1000;
  }

  get needsPause(): boolean {
    return performance.now() - this.lastPause > 20;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.watch.signal.throwIfAborted();
    this.watch.onProgress?.();
    this.lastPause = performance.now();
  }
}
