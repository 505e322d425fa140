import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cacheFolder } from '#store';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    /** A folder with news/, akkadian/ and pools/, as docs/reference/performance.md describes. */
    data: { type: 'string' },
    /** A small Old Assyrian model. */
    'akkadian-model': { type: 'string' },
    device: { type: 'string', default: 'cpu' },
    runs: { type: 'string', default: '3' },
    /** Multiplies the number of sources. */
    scale: { type: 'string', default: '1' },
    /** An interpreter that has the peers already. */
    python: { type: 'string' },
    /** Leaves out all but Karum and CTranslate2: Transformers, float32 and the floor. */
    brief: { type: 'boolean', default: false },
    /** Leaves out the peers. */
    alone: { type: 'boolean', default: false },
  },
});

export const flags = { ...values, runs: Number(values.runs), scale: Number(values.scale) };
export const threads = availableParallelism();

/** A path in the folder that keeps the peers, converted models and inputs from run to run. */
export function workPath(name: string): string {
  const folder = join(cacheFolder(), 'bench');
  mkdirSync(folder, { recursive: true });
  return join(folder, name);
}

export function writeRows(name: string, rows: object[]): string {
  writeFileSync(workPath(name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  return workPath(name);
}

/** Thrown by a case that lacks something, which the table then says. */
export class Skipped extends Error {}

export function akkadianModel(): string {
  if (!values['akkadian-model']) throw new Skipped('needs --akkadian-model');
  return values['akkadian-model'];
}

/** Prints a row of a Markdown table. */
export function printRow(cells: string[], isHeader = false): void {
  if (isHeader) console.log();
  console.log(`| ${cells.join(' | ')} |`);
  if (isHeader) printRow(cells.map(() => '---'));
}

/** Runs the cases named on the command line, or else the usual ones. */
export async function runCases(cases: Record<string, () => Promise<void>>, usual = Object.keys(cases)): Promise<void> {
  const unknown = positionals.find((name) => !(name in cases));
  if (unknown) throw new Error(`There is no case ${unknown}. The cases are ${Object.keys(cases).join(', ')}.`);
  for (const name of positionals.length > 0 ? positionals : usual) {
    try {
      await cases[name]();
    } catch (error) {
      if (!(error instanceof Skipped)) throw error;
      printRow([name, `skipped: ${error.message}`]);
    }
  }
}

export interface Measure {
  seconds: number;
  peakBytes: number;
  generationSeconds?: number;
  score?: number;
}

/** One side of a comparison. `run` does the whole work once. */
export interface Contender {
  name: string;
  run(): Promise<Measure> | Measure;
  /** Run only once, because it is slow or only its score matters. */
  once?: boolean;
}
