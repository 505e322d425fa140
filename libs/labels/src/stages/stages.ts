import { z } from 'zod';
import type { Input } from '#corpus';
import { InputError, parseInput } from '#errors';
import { type PresetName, presets } from '#text';
import { type Aligner, alignPairs } from '../align/align.js';
import { Fingerprints } from '../fingerprints.js';
import { HeldOut } from '../overlap/held-out.js';
import { type Counts, type FiltersInput, filtersSchema, noCounts, type Reason } from '../pseudo/filters.js';
import type { Run } from '../pseudo/run.js';
import { type PairSelection, selectPairs } from '../pseudo/select.js';
import { inBatches, type LabelledPair, type PairBatches, type Provenance } from '../records.js';
import { openSynthesis, type SynthesisOptions } from '../synthetic/synthesize.js';
import { readHumanPairs, readTexts } from '../tablets.js';
import { dataCard, type StagesReport } from './card.js';
import { openSetFolder, type SetFormat, type Split } from './folder.js';
import { clearOf, drawValidation } from './split.js';

export interface StagesOptions extends FiltersInput, Omit<SynthesisOptions, 'names' | 'preset'> {
  /** A folder or an `s3://` prefix. */
  output: string;
  format: SetFormat;
  human?: Input[];
  /** Human pairs of the domain that matters. Without them, all human pairs are. */
  inDomain?: Input[];
  exclude?: Input[];
  /** An onomasticon. Without one there are no formulas and no variants. */
  names?: Input;
  /** The share of the in-domain tablets that is held out. */
  validation: number;
  preset?: PresetName;
  /** With a model, human pairs that are longer than a segment are cut into sentence pairs. */
  aligner?: Aligner;
}

/** Keeps what `seen` does not have yet, and counts the rest. */
function unseen(pairs: LabelledPair[], seen: Fingerprints, counts: Counts, keyOf: (pair: LabelledPair) => string) {
  const kept = pairs.filter((pair) => seen.isNew(keyOf(pair)));
  counts.removed.duplicate += pairs.length - kept.length;
  counts.kept += kept.length;
  return kept;
}

// Two people's translations of one source are both worth having. A machine's second one is not.
const bothSides = ({ source, translation }: LabelledPair) => `${source}\0${translation}`;
const sourceOf = ({ source }: LabelledPair) => source;

/** Puts the sentence pairs of each long pair in its place. What does not fit is counted. */
async function inSentences(pairs: LabelledPair[], counts: Counts, aligner?: Aligner): Promise<LabelledPair[]> {
  const isLong = ({ source }: LabelledPair) => aligner && Buffer.byteLength(source) > aligner.segmentBytes;
  if (!pairs.some(isLong)) return pairs;
  const aligned = (await alignPairs(pairs.filter(isLong), aligner!)).reverse();
  return pairs.flatMap((pair) => {
    if (!isLong(pair)) return pair;
    const parts = aligned.pop()!;
    const fitting = parts.filter(({ misfit }) => !misfit);
    counts.read += parts.length - 1;
    counts.removed.misfit += parts.length - fitting.length;
    return fitting.map(({ source, translation }) => ({ ...pair, source, translation }));
  });
}

/** Draws the validation set, and clears the rest of the human pairs of it. */
async function splitHuman(options: StagesOptions, preset: PresetName) {
  const counts = noCounts();
  const inDomain = await readHumanPairs(options.inDomain ?? options.human, presets[preset]);
  const others = options.inDomain ? await readHumanPairs(options.human, presets[preset]) : [];
  const excluded = await readTexts(options.exclude);
  const share = parseInput(z.number().min(0).lt(1), options.validation, 'the validation share');
  const drawn = drawValidation(clearOf(new HeldOut(excluded), inDomain, noCounts()), share, options.seed);
  const exclude = [...excluded, ...drawn];
  const heldOut = new HeldOut(exclude);
  const seen = new Fingerprints();
  async function clear(pairs: LabelledPair[]) {
    const whole = clearOf(heldOut, pairs, counts);
    const cut = await inSentences(whole, counts, options.aligner);
    // A sentence may equal a held-out one though its tablet does not.
    return unseen(cut === whole ? whole : clearOf(heldOut, cut, counts), seen, counts, bothSides);
  }
  const stage3 = await clear(inDomain);
  if (stage3.length === 0) {
    throw new InputError(
      `Of ${inDomain.length} human pairs in the domain, none is left to train on. ` +
        'Give more with --human or --in-domain, or hold out fewer with --validation and --exclude.',
    );
  }
  const all = [...inDomain, ...others];
  counts.read += all.length;
  const validation = unseen(
    await inSentences(drawn, noCounts(), options.aligner),
    new Fingerprints(),
    noCounts(),
    bothSides,
  );
  return { all, exclude, heldOut, counts, validation, stage3, stage2: [...stage3, ...(await clear(others))] };
}

/** What the runs' filters read and removed, together. What they keep is counted as it is written. */
function countsOf(selections: PairSelection[]): Counts {
  const total = noCounts();
  for (const { counts } of selections) {
    total.read += counts.read;
    for (const [reason, count] of Object.entries(counts.removed)) total.removed[reason as Reason] += count;
  }
  return total;
}

async function* pairsOf(selections: PairSelection[], origin: 'human' | 'model') {
  for (const { pairs, corrected } of selections) {
    if (origin === 'human' && corrected === 0) continue;
    for await (const batch of pairs()) yield batch.filter((pair) => pair.origin === origin);
  }
}

/**
 * Writes three stages, a validation set and a data card. The validation set is drawn first, and every pair of any
 * origin is then checked against it. `runFiles` are the files that runs are read from, which must not be replaced.
 */
export async function writeStages(runs: Run[], options: StagesOptions, runFiles: Input[] = []): Promise<StagesReport> {
  const { output, format, names, seed, validation } = options;
  const filters = parseInput(filtersSchema, options, 'filters');
  const preset =
    options.preset ??
    options.aligner?.presetName ??
    runs.find((run) => run.preset)?.preset ??
    (names ? 'akkadian' : 'plain');
  const inputs = [options.human, options.inDomain, options.exclude, names, options.templates, runFiles].flat();
  const folder = await openSetFolder(output, format, inputs);
  const synthesize = names === undefined ? () => [] : await openSynthesis({ ...options, names, preset });
  const human = await splitHuman(options, preset);
  const selections: PairSelection[] = [];
  for (const run of runs) {
    selections.push(await selectPairs(run, { ...filters, preset, human: human.all, exclude: human.exclude }));
  }

  const counts = { human: human.counts, runs: countsOf(selections), generated: noCounts() };
  const seenPairs = new Fingerprints();
  for (const pair of human.stage2) seenPairs.isNew(bothSides(pair));
  const corrections: LabelledPair[] = [];
  for await (const batch of pairsOf(selections, 'human')) {
    corrections.push(...unseen(batch, seenPairs, counts.runs, bothSides));
  }
  const stage2 = [...human.stage2, ...corrections];

  const provenances = new Map<string, Provenance>();
  async function* stage1() {
    const seen = new Fingerprints();
    for (const { source } of stage2) seen.isNew(source);
    yield* inBatches(stage2);
    for await (const batch of pairsOf(selections, 'model')) {
      const kept = unseen(batch, seen, counts.runs, sourceOf);
      for (const { job, models, recipe } of kept) provenances.set(job, { job, models, recipe });
      yield kept;
    }
    for (const batch of inBatches(synthesize(stage2))) {
      counts.generated.read += batch.length;
      // Each is checked alone: by chance a formula or a swap can spell out a held-out text.
      const clear = batch.flatMap((pair) => clearOf(human.heldOut, [pair], counts.generated));
      yield unseen(clear, seen, counts.generated, sourceOf);
    }
  }

  const splits: StagesReport['splits'] = [];
  async function write(split: Split, batches: PairBatches) {
    const pairs = { human: 0, model: 0, synthetic: 0, variant: 0 };
    async function* counted() {
      for await (const batch of batches) {
        for (const { origin } of batch) pairs[origin]++;
        yield batch;
      }
    }
    await folder.write(split, counted());
    splits.push({ split, pairs });
  }
  await folder.clear();
  await write('stage1', stage1());
  await write('stage2', inBatches(stage2));
  await write('stage3', inBatches([...human.stage3, ...corrections]));
  if (human.validation.length > 0) await write('validation', inBatches(human.validation));
  const settings = { format, preset, seed, validation, filters };
  const report = { splits, counts, provenances: [...provenances.values()], settings };
  await folder.writeCard(dataCard(report));
  return report;
}
