import { Worker } from 'node:worker_threads';
import { type Answer, type Methods, type Request, toFault } from './messages.js';

/** Runs in a thread of its own, since the main one may be deep in native code when the parent is killed. */
const watchParent = `
  const parent = require('node:worker_threads').workerData;
  setInterval(() => process.ppid === parent || process.kill(process.pid, 'SIGKILL'), 250);`;

/** The whole of a `Child`'s program: answers calls until the parent ends this process, or is gone. */
export function answerParent<T extends Methods<T>>(methods: T): void {
  new Worker(watchParent, { eval: true, workerData: Number(process.argv[2]) });
  // Ctrl-C and some supervisors signal the whole group. The parent decides when the work stops.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  const running = new Map<number, AbortController>();
  const send = (answer: Answer) => void process.send!(answer, () => {});

  async function run(id: number, method: keyof T, argument: unknown): Promise<void> {
    const stop = new AbortController();
    running.set(id, stop);
    try {
      const call = { signal: stop.signal, report: (report: number) => send({ id, report }) };
      send({ id, result: await methods[method](argument as never, call) });
    } catch (error) {
      send({ id, fault: toFault(error) });
    } finally {
      running.delete(id);
    }
  }

  process.on('message', (request: Request) => {
    if ('abort' in request) running.get(request.id)?.abort();
    else void run(request.id, request.method as keyof T, request.argument);
  });
}
