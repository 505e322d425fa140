// node dist/bench/fuzz/main.js [--seconds N] [--seed N] [--findings FOLDER] [TARGET...]
// Anything but a result or an InputError is a finding. `--seed N --seconds 0 TARGET` runs that one input again.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { loadTargets, targetFiles } from './load.js';
import type { Progress } from './target.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: 'string', default: '20' },
    seed: { type: 'string', default: '1' },
    findings: { type: 'string', default: 'dist/fuzz-findings' },
  },
});
const maxFindings = 20;
/** Processor time, so that targets which share cores are each fuzzed for as long as one that runs alone. */
const secondsEach = Number(options.seconds);

async function runChild(file: string, name: string, folder: string, seed: number, seconds: number) {
  const args = [fileURLToPath(new URL('child.js', import.meta.url)), file, name, folder, `${seed}`, `${seconds}`];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const [errors, [code, signal]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  const path = join(folder, 'progress');
  if (!existsSync(path)) throw new Error(`The target ${name} did not start:\n${errors}`);
  const progress: Progress = JSON.parse(readFileSync(path, 'utf8'));
  return { ...progress, fault: code === 0 ? undefined : errors || `Ended by ${signal ?? `exit code ${code}`}` };
}

function saveFinding(name: string, seed: number, folder: string, fault: string): void {
  const saved = join(options.findings, `${name}-${seed}`);
  mkdirSync(options.findings, { recursive: true });
  copyFileSync(join(folder, 'scratch', 'input'), `${saved}.input`);
  writeFileSync(`${saved}.txt`, fault);
  console.log(`${saved}: ${(/^\w*Error\b.*/m.exec(fault)?.[0] ?? fault.trim()).slice(0, 200)}`);
}

/** After a finding, a new process goes on with the next seed. */
async function fuzz(file: string, name: string) {
  const folder = mkdtempSync(join(tmpdir(), 'karum-fuzz-'));
  let [seed, seconds, findings] = [Number(options.seed), 0, 0];
  try {
    do {
      const run = await runChild(file, name, folder, seed, secondsEach - seconds);
      seed = run.seed;
      seconds += run.processorSeconds;
      if (run.fault === undefined) break;
      saveFinding(name, seed++, folder, run.fault);
    } while (++findings < maxFindings && seconds < secondsEach);
  } finally {
    rmSync(folder, { recursive: true });
  }
  return { target: name, executions: seed - Number(options.seed), 'processor seconds': Math.round(seconds), findings };
}

const fileOf = new Map<string, string>();
for (const file of targetFiles()) for (const name of Object.keys(await loadTargets(file))) fileOf.set(name, file);
const names = positionals.length > 0 ? positionals : [...fileOf.keys()];
const unknown = names.find((name) => !fileOf.has(name));
if (unknown) throw new Error(`There is no target "${unknown}". Use any of: ${[...fileOf.keys()].join(', ')}.`);

const results = await Promise.all(names.map((name) => fuzz(fileOf.get(name)!, name)));
console.table(results);
process.exitCode = results.some(({ findings }) => findings > 0) ? 1 : 0;
