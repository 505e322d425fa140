// `npm run bench:interfaces -- [CASE ...] --data FOLDER --akkadian-model FOLDER [--scale N]`: the time of every command,
// route and library function, on a small corpus and on a large one, which `--scale` multiplies.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { flags, printRow, runCases } from '../compare/context.js';
import { type Case, commandCases } from './commands.js';
import { type Corpus, makeCorpus } from './corpus.js';
import { routeCases } from './routes.js';
import { timerInto, type Timing } from './timing.js';

const sizes = [
  { rows: 100, modelRows: 8 },
  { rows: 20_000 * flags.scale, modelRows: 100 * flags.scale },
];

async function printTimes(run: Case, corpora: Corpus[]): Promise<void> {
  const timings = corpora.map(() => new Map<string, Timing>());
  for (const [i, corpus] of corpora.entries()) await run(corpus, timerInto(timings[i]));
  for (const name of timings[0].keys()) {
    const column = (key: keyof Timing) => timings.map((own) => own.get(name)![key].toFixed(2));
    printRow([name, ...column('seconds'), ...column('processorSeconds')]);
  }
}

const folder = await mkdtemp(join(tmpdir(), 'karum-interfaces-'));
try {
  const corpora: Corpus[] = [];
  for (const [i, { rows, modelRows }] of sizes.entries())
    corpora.push(await makeCorpus(join(folder, `${i}`), rows, modelRows));
  const [small, large] = sizes.map(({ rows, modelRows }) => `${rows} rows (${modelRows} with a model)`);
  console.log(`Seconds for a small input of ${small}, and a large one of ${large}.`);
  printRow(['Call', 'Small', 'Large', 'Small, processor', 'Large, processor'], true);
  const cases = Object.entries({ ...commandCases, ...routeCases });
  await runCases(Object.fromEntries(cases.map(([name, run]) => [name, () => printTimes(run, corpora)])));
} finally {
  await rm(folder, { recursive: true });
}
