// The program that takes Karum's steps in the training benchmark. It prints what they took, less the first.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openCheckpoint } from '#checkpoint';
import { type Example, Trainer } from '#trainer';
import type { TrainingWork } from './training.js';

const work = JSON.parse(process.argv[2]) as TrainingWork;
const batches = readFileSync(work.input, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as Example[]);
const scratch = mkdtempSync(join(tmpdir(), 'karum-bench-'));
const lora = work.lora ? { rank: 16, parts: ['q', 'v'] } : undefined;
const trainer = await Trainer.open(openCheckpoint(work.model), { ...work, lora, seed: 0, scratch });
let start = 0;
for (const [step, batch] of batches.entries()) {
  if (step === 1) start = performance.now();
  if (Number.isNaN(await trainer.step(batch, step, work.rate))) throw new Error('The loss is not finite.');
}
const seconds = (performance.now() - start) / 1000;
const peakBytes = 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]);
console.log(JSON.stringify({ seconds, peakBytes }));
rmSync(scratch, { recursive: true });
