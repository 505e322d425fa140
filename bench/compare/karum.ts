import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { type Measure, workPath } from './context.js';

const reportPeak = `import { readFileSync, writeSync } from 'node:fs';
process.on('exit', () => writeSync(3, /VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]));`;

/** Times the whole command from outside, start-up included, on an empty store. */
export function karum(...args: string[]): Measure & { stdout: string } {
  const store = workPath('store');
  rmSync(store, { recursive: true, force: true });
  const start = performance.now();
  const run = spawnSync(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(reportPeak)}`, 'bin/karum.js', ...args],
    {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      env: { ...process.env, KARUM_STORE: store },
    },
  );
  const seconds = (performance.now() - start) / 1000;
  if (run.status !== 0) throw new Error(`karum ${args.join(' ')} failed: ${run.stderr}`);
  return { seconds, peakBytes: 1024 * Number(run.output[3]), stdout: run.stdout };
}
