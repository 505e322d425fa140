// Runs in a thread of its own, since the main one is busy when it matters. A heap limit would not count buffers.
import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { processorSeconds } from './clock.js';
import { caps } from './target.js';

const executions: Int32Array = workerData;
const now = () => ({ execution: Atomics.load(executions, 0), processor: processorSeconds(), wall: Date.now() / 1000 });

function stop(reason: string): void {
  writeSync(2, `${reason}\n`);
  process.kill(process.pid, 'SIGKILL');
}

let start = now();
setInterval(() => {
  const { execution, processor, wall } = now();
  if (execution !== start.execution) start = now();
  if (process.memoryUsage.rss() > caps.memoryBytes) stop(`Over ${caps.memoryBytes / 1e6} MB of memory`);
  if (processor - start.processor > caps.seconds) stop(`Over ${caps.seconds} s of processor time`);
  if (wall - start.wall > caps.waitingSeconds) stop(`No answer in ${caps.waitingSeconds} s`);
}, 50);
