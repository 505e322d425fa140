import { resolve } from 'node:path';
import { checkOutput, writeRecords } from '#corpus';
import { InputError, parseInput } from '#errors';
import { jobOptionsSchema } from '#schemas';
import { checkPairOutput, countRows, type FiltersInput, inBatches, openSynthesis, readHumanPairs } from '#labels';
import { readTexts, type RecoverOptions, recoverPairs, selectPairs, splitRows, type StagesOptions } from '#labels';
import { withRater } from '#karum';
import { type Aligner, type SynthesisOptions, writePairs, writeStages } from '#labels';
import { presets } from '#text';
import { table } from '../table.js';
import { openRun } from './runs.js';

type OutputFlags = Partial<Record<'output' | 'format', string>>;
type Files = Partial<Record<'human' | 'exclude', string[]>>;

type PairsFlags = OutputFlags & FiltersInput & Files & { server?: string; preset?: string };
type StagesFlags = StagesOptions & { server?: string; model?: string };
type SynthesizeFlags = OutputFlags & SynthesisOptions & Pick<Files, 'human'>;
type RecoverFlags = OutputFlags & RecoverOptions & { report?: string };

const unresolvedShown = 10;

const presetOf = (name?: string) => parseInput(jobOptionsSchema.shape.preset, name, '--preset');

export async function pairs(job: string, { output: path, format, server, ...flags }: PairsFlags): Promise<void> {
  const output = { path, format, inputs: [job, flags.human, flags.exclude].flat() };
  await checkPairOutput(output);
  const selection = await selectPairs(await openRun(job, server), {
    ...flags,
    preset: presetOf(flags.preset),
    human: await readHumanPairs(flags.human, presets.plain),
    exclude: await readTexts(flags.exclude),
  });
  await writePairs(selection.pairs(), output);
  console.error(table(countRows({ '': selection.counts })));
}

export async function stages(jobs: string[], { server, model, ...flags }: StagesFlags): Promise<void> {
  if (flags.templates !== undefined && flags.names === undefined) {
    throw new InputError('Templates are filled with names. Give an onomasticon with --names.');
  }
  const runs = await Promise.all(jobs.map((job) => openRun(job, server)));
  const preset = presetOf(flags.preset);
  const write = (aligner?: Aligner) => writeStages(runs, { ...flags, preset, aligner }, jobs);
  const report = await (model === undefined ? write() : withRater({ model, preset }, write));
  console.error(`${table(countRows(report.counts))}\n\n${table(splitRows(report))}`);
}

export async function synthesize({ output: path, format, human, ...flags }: SynthesizeFlags): Promise<void> {
  const preset = presetOf(flags.preset)!;
  const make = await openSynthesis({ ...flags, preset });
  const made = make(await readHumanPairs(human, presets[preset]));
  await writePairs(inBatches(made), { path, format, inputs: [flags.names, flags.templates, human].flat() });
}

export async function recover(extracted: string, { output: path, format, report, ...flags }: RecoverFlags) {
  const inputs = [extracted, flags.corpus, flags.catalogue];
  if (report !== undefined) {
    if (resolve(report) === resolve(path ?? '-')) throw new InputError('Give --report and -o different files.');
    await checkOutput({ path: report, inputs });
  }
  const { pairs: found, unresolved } = await recoverPairs(extracted, flags);
  await writePairs(inBatches(found), { path, format, inputs });
  if (report !== undefined) {
    const columns = ['row', 'reference', 'problem', 'tablets'];
    await writeRecords([unresolved], { path: report, inputs, columns, textColumn: 'reference' });
  }
  const ambiguous = unresolved.filter(({ problem }) => problem === 'ambiguous').length;
  console.error(`${found.length} matched, ${ambiguous} ambiguous, ${unresolved.length - ambiguous} unmatched.`);
  if (report !== undefined) return;
  for (const { row, reference, problem } of unresolved.slice(0, unresolvedShown)) {
    console.error(`Row ${row}, ${JSON.stringify(reference)}: ${problem}`);
  }
  if (unresolved.length > unresolvedShown) console.error('--report FILE lists them all.');
}
