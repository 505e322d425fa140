import { type ChildProcess, fork } from 'node:child_process';
import { createInterface } from 'node:readline';
import { type Answer, type Call, fromFault, type Methods, type Request } from './messages.js';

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

interface Pending extends Call {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Functions in another process, which can block, leak or crash without harm to this one. */
export class Child<T extends Methods<T>> {
  private current?: { process: ChildProcess; ended: Promise<void> };
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private isClosed = false;

  constructor(private readonly options: ChildOptions) {}

  get isRunning(): boolean {
    return this.current !== undefined;
  }

  /** Starts the process if there is none. If it dies, every call in flight rejects, and the next starts another. */
  async call<K extends keyof T & string>(
    method: K,
    argument: Parameters<T[K]>[0],
    call: Call = {},
  ): Promise<Awaited<ReturnType<T[K]>>> {
    const { signal } = call;
    signal?.throwIfAborted();
    if (this.isClosed) throw new Error(`${this.options.name} was closed`);
    const { process: child } = (this.current ??= this.start());
    const id = ++this.lastId;
    // A message to a dead child is lost, and its exit rejects the call.
    const send = (request: Request) => void child.send(request, () => {});
    const abort = () => send({ id, abort: true });
    signal?.addEventListener('abort', abort);
    try {
      return (await new Promise((resolve, reject) => {
        this.pending.set(id, { ...call, resolve, reject });
        send({ id, method, argument });
      })) as Awaited<ReturnType<T[K]>>;
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.pending.delete(id);
    }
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
    child.on('message', (answer: Answer) => {
      const call = this.pending.get(answer.id);
      if ('report' in answer) call?.report?.(answer.report);
      else if ('fault' in answer) call?.reject(fromFault(answer.fault));
      else call?.resolve(answer.result);
    });
    const ended = new Promise<string>((resolve) => {
      child.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
      child.on('error', ({ message }) => resolve(message));
    }).then((cause) => {
      this.current = undefined;
      for (const call of this.pending.values()) call.reject(new Error(`${name} died (${cause})`));
    });
    return { process: child, ended };
  }
}
