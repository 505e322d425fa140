import { parentPort, Worker } from 'node:worker_threads';
import { Channel } from './channel.js';

/** Runs in a thread of its own, since the main one may be deep in native code when the parent is killed. */
const watchParent = `
  const parent = require('node:worker_threads').workerData;
  setInterval(() => process.ppid === parent || process.kill(process.pid, 'SIGKILL'), 250);`;

/** The whole of a `Child`'s program: answers calls until the parent ends this process, or is gone. */
export function answerParent(methods: object): void {
  new Worker(watchParent, { eval: true, workerData: Number(process.argv[2]) });
  // Ctrl-C and some supervisors signal the whole group. The parent decides when the work stops.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  process.on('message', new Channel((message) => process.send!(message, () => {}), methods).receive);
}

/** The whole of a `Thread`'s program. */
export function answerThread(methods: object): void {
  parentPort!.on('message', new Channel((message) => parentPort!.postMessage(message), methods).receive);
}
