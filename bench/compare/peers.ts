import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { flags, type Measure, workPath } from './context.js';

function python(): string {
  if (flags.python) return flags.python;
  const interpreter = workPath('venv/bin/python');
  if (!existsSync(workPath('venv/ready'))) {
    console.error('Installing the peers.');
    execFileSync('python3', ['-m', 'venv', workPath('venv')]);
    execFileSync(interpreter, ['-m', 'pip', 'install', '-q', '-r', 'bench/peers/requirements.txt'], {
      stdio: ['ignore', 2, 2],
    });
    writeFileSync(workPath('venv/ready'), '');
  }
  return interpreter;
}

export interface Tuning {
  batch: number;
  /** Batches that run side by side, each on its share of the threads. */
  lanes: number;
  env?: Record<string, string>;
}

export function runPeer(job: {
  peer: string;
  input: string;
  output: string;
  tuning?: Tuning;
  [key: string]: unknown;
}): Measure {
  // A pinned OpenBLAS kernel would slow a peer down.
  const { OPENBLAS_CORETYPE: _, OPENBLAS_L2_SIZE: __, ...env } = process.env;
  const printed = execFileSync(python(), ['-B', 'bench/peers/run.py', JSON.stringify(job)], {
    encoding: 'utf8',
    stdio: 'pipe',
    env: { ...env, TOKENIZERS_PARALLELISM: 'false', ...job.tuning?.env },
  });
  return JSON.parse(printed.trim().split('\n').at(-1)!) as Measure;
}

/** Tries each knob's values in turn, keeping the best so far, and remembers the outcome under `name`. */
export function tune(
  name: string,
  start: Tuning,
  knobs: Partial<Tuning>[][],
  trial: (tuning: Tuning) => number,
): Tuning {
  const path = workPath(`${name}.tuning.json`);
  if (!existsSync(path)) {
    const timed = (tuning: Tuning) => {
      const seconds = trial(tuning);
      console.error(`tuning ${name} ${JSON.stringify(tuning)}: ${seconds.toFixed(1)} s`);
      return { tuning, seconds };
    };
    let best = knobs.flat().length > 0 ? timed(start) : { tuning: start, seconds: 0 };
    for (const values of knobs) {
      const { tuning } = best;
      [best] = [best, ...values.map((value) => timed({ ...tuning, ...value }))].sort((a, b) => a.seconds - b.seconds);
    }
    writeFileSync(path, JSON.stringify(best.tuning));
  }
  return JSON.parse(readFileSync(path, 'utf8')) as Tuning;
}
