import { type ChildProcess, fork } from 'node:child_process';
import { createInterface } from 'node:readline';
import { Channel, forwarding } from './channel.js';

/** On a large machine, V8 lets its heap grow to four times what is alive before it collects. */
export const leanHeap = '--heap-growing-percent=50';

export interface ChildOptions {
  /** A module that calls `answerParent`. */
  entry: URL;
  /** Names the process in errors, as in `the model's process`. */
  name: string;
  /** Hears each line that the child prints, such as the last words of a native crash. */
  onOutput?: (line: string) => void;
}

/** The asynchronous methods `T` in another process, where they can block, leak or crash without harm to this one. */
export class Child<T> {
  /** A call starts the process if there is none. If it dies, every call in flight rejects. */
  readonly remote = forwarding<T>((method, args) => this.call(method, args));
  private current?: { process: ChildProcess; channel: Channel; ended: Promise<void> };
  private isClosed = false;

  constructor(private readonly options: ChildOptions) {}

  get isRunning(): boolean {
    return this.current !== undefined;
  }

  async call(method: string, args: unknown[]): Promise<unknown> {
    if (this.isClosed) throw new Error(`${this.options.name} was closed`);
    return (this.current ??= this.start()).channel.call(method, args);
  }

  /** Kills the process, and returns when its memory is free. */
  async close(): Promise<void> {
    this.isClosed = true;
    this.current?.process.kill('SIGKILL');
    await this.current?.ended;
  }

  private start() {
    const { entry, name, onOutput } = this.options;
    const child = fork(entry, [String(process.pid)], { serialization: 'advanced', execArgv: [leanHeap], silent: true });
    for (const input of [child.stdout, child.stderr]) {
      if (input) createInterface({ input }).on('line', (line) => onOutput?.(line));
    }
    // A message to a dead child is lost, and its exit rejects the call.
    const channel = new Channel((message) => child.send(message, () => {}));
    child.on('message', channel.receive);
    const ended = new Promise<string>((resolve) => {
      child.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
      child.on('error', ({ message }) => resolve(message));
    }).then((cause) => {
      this.current = undefined;
      channel.rejectAll(new Error(`${name} died (${cause})`));
    });
    return { process: child, channel, ended };
  }
}
