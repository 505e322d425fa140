import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Measure, workPath } from './context.js';

// Required, not imported: an import would start libuv's threads before the command has set their number.
const reportPeak = `const { readFileSync, writeSync } = require('node:fs');
process.on('exit', () => writeSync(3, /VmHWM:\\s*(\\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]));`;

/** From the plan's writing to the last pool's: loading the model and generating. */
function generationSeconds(store: string): number | undefined {
  if (!existsSync(store)) return undefined;
  const names = readdirSync(store, { recursive: true, encoding: 'utf8' });
  const times = (pattern: RegExp) =>
    names.filter((name) => pattern.test(name)).map((name) => statSync(join(store, name)).mtimeMs);
  const [plans, pools] = [times(/plan\.json$/), times(/pools.+json$/)];
  return pools.length > 0 ? (Math.max(...pools) - plans[0]) / 1000 : undefined;
}

/** Times the whole command from outside, start-up included, on an empty store. */
export function karum(...args: string[]): Measure & { stdout: string } {
  const store = workPath('store');
  rmSync(store, { recursive: true, force: true });
  const hook = workPath('report-peak.cjs');
  writeFileSync(hook, reportPeak);
  const start = performance.now();
  const run = spawnSync(process.execPath, ['--require', hook, 'bin/karum.js', ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    env: { ...process.env, KARUM_STORE: store },
  });
  const seconds = (performance.now() - start) / 1000;
  if (run.status !== 0) throw new Error(`karum ${args.join(' ')} failed: ${run.stderr}`);
  return {
    seconds,
    generationSeconds: generationSeconds(store),
    peakBytes: 1024 * Number(run.output[3]),
    stdout: run.stdout,
  };
}
