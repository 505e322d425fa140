// The process of one target. It runs seed after seed until its time is up, and dies of the first finding.
import { mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { InputError } from '#errors';
import { processorSeconds } from './clock.js';
import { loadTargets } from './load.js';
import { mutate } from './mutate.js';
import type { Progress } from './target.js';

const [file, name, folder, firstSeed, seconds] = process.argv.slice(2);
const target = (await loadTargets(file))[name];
const samples = (await target.samples()).map((sample) => Buffer.from(sample));
const progressFile = openSync(join(folder, 'progress'), 'w');
const path = join(folder, 'scratch', 'input');
mkdirSync(join(folder, 'scratch'), { recursive: true });

const executions = new Int32Array(new SharedArrayBuffer(4));
new Worker(new URL('watchdog.js', import.meta.url), { workerData: executions }).unref();

let seed = Number(firstSeed);
function report(): void {
  const progress: Progress = { seed, processorSeconds: processorSeconds() };
  writeSync(progressFile, JSON.stringify(progress).padEnd(100), 0);
}

do {
  const input = mutate(samples, target.tokens ?? [], seed);
  writeFileSync(path, input);
  report();
  Atomics.add(executions, 0, 1);
  try {
    await target.run(input, path);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  seed++;
} while (processorSeconds() < Number(seconds));
report();
process.exit(0);
