// The protocol between a process and its child, or its thread. Both ends speak it, so a call can call back.
import { fromErrorData, toErrorData, type ErrorData } from '#errors';

type Method = (...args: unknown[]) => unknown;

export type Message = { id: number } & (
  | { method: string; args: unknown[] }
  | { abort: true }
  | { result: unknown }
  | { fault: ErrorData }
);

/** Stands for a field of an argument that cannot be cloned: a signal, or a function by the name it is lent under. */
type Stub = { stubOf?: string } | undefined;

const isPlain = (arg: unknown): arg is object => (arg as object | undefined)?.constructor === Object;

function mapFields(args: unknown[], map: (value: unknown) => unknown): unknown[] {
  const mapOne = (arg: object) => Object.fromEntries(Object.entries(arg).map(([key, value]) => [key, map(value)]));
  return args.map((arg) => (isPlain(arg) ? mapOne(arg) : arg));
}

/** An object with the fields of `own`, whose every other method goes to `call`. It has no `then`: it is no promise. */
export function forwarding<T>(call: (method: string, args: unknown[]) => unknown, own: Partial<T> = {}): T {
  const get = (_: object, name: string) =>
    name in own || name === 'then' ? own[name as keyof T] : (...args: unknown[]) => call(name, args);
  return new Proxy(own, { get }) as T;
}

/** Arguments and results cross by structured clone. An argument's own fields may also be functions and one signal. */
export class Channel {
  private readonly pending = new Map<number, { resolve(result: unknown): void; reject(error: unknown): void }>();
  private readonly lent = new Map<string, Method>();
  private readonly running = new Map<number, AbortController>();
  private lastId = 0;

  constructor(
    private readonly send: (message: Message) => void,
    private readonly methods: object = {},
  ) {}

  async call(method: string, given: unknown[]): Promise<unknown> {
    const id = ++this.lastId;
    const names: string[] = [];
    let signal: AbortSignal | undefined;
    const args = mapFields(given, (value) => {
      if (value instanceof AbortSignal) {
        signal = value;
        return { stubOf: 'signal' };
      }
      if (typeof value !== 'function') return value;
      names.push(`${id}.${names.length}`);
      this.lent.set(names.at(-1)!, value as Method);
      return { stubOf: names.at(-1) };
    });
    const abort = () => this.send({ id, abort: true });
    signal?.addEventListener('abort', abort);
    try {
      signal?.throwIfAborted();
      return await new Promise((resolve, reject) => {
        this.pending.set(id, { resolve, reject });
        this.send({ id, method, args });
      });
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.pending.delete(id);
      for (const name of names) this.lent.delete(name);
    }
  }

  readonly receive = (message: Message): void => {
    const { id } = message;
    if ('method' in message) void this.answer(id, message.method, message.args);
    else if ('abort' in message) this.running.get(id)?.abort();
    else if ('fault' in message) this.pending.get(id)?.reject(fromErrorData(message.fault));
    else this.pending.get(id)?.resolve(message.result);
  };

  rejectAll(error: Error): void {
    for (const call of this.pending.values()) call.reject(error);
  }

  private async answer(id: number, method: string, given: unknown[]): Promise<void> {
    const stop = new AbortController();
    this.running.set(id, stop);
    const args = mapFields(given, (value) => {
      const name = (value as Stub)?.stubOf;
      if (name === undefined) return value;
      return name === 'signal' ? stop.signal : (...values: unknown[]) => this.callBack(name, values);
    });
    try {
      const run = this.lent.get(method) ?? (this.methods as Record<string, Method>)[method];
      this.send({ id, result: await run(...args) });
    } catch (error) {
      this.send({ id, fault: toErrorData(error) });
    } finally {
      this.running.delete(id);
    }
  }

  /** The caller may await the answer, to go at the other side's pace, or ignore it. */
  private callBack(name: string, args: unknown[]): Promise<unknown> {
    const answer = this.call(name, args);
    answer.catch(() => {});
    return answer;
  }
}
