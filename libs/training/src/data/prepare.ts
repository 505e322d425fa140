import { join } from 'node:path';
import { fetchTokenizerFolder, parametersOf, readConfig } from '#checkpoint';
import { InputError } from '#errors';
import type { Watch } from '#jobs';
import type { DataCounts, TrainingData } from '#schemas';
import { Clock } from '#translation';
import { inScratchFolder, storeFolder } from '../folders.js';
import type { Pairs, StagePlan, StoredTraining } from '../objects.js';
import { isSameTask, mainTask } from '../settings.js';
import { describeCounts } from './counts.js';
import type { Dataset } from './batches.js';
import { writeBlankModel } from './blank-model.js';
import { holdOut, type TabletPair } from './hold-out.js';
import { readPairs } from './read.js';
import { planStage } from './stage-plan.js';
import { PairTokenizer } from './tokens.js';

const hasText = ({ source, target }: TabletPair) => source !== '' && target !== '';

/** Sorts a file's rows into those that are used and those that are counted out. */
async function sift(
  rows: TabletPair[],
  data: TrainingData,
  isHeldOut: (pair: TabletPair) => boolean,
  tokenizer: PairTokenizer,
  clock: Clock,
) {
  const counts: Omit<DataCounts, 'name'> = {
    used: 0,
    empty: 0,
    tooLong: 0,
    heldOut: 0,
    unwritable: 0,
    partlyUnreadable: 0,
  };
  const pairs: Pairs = [];
  const examples: Dataset['examples'] = [];
  for (const row of rows) {
    if (clock.needsPause) await clock.pause();
    const example = tokenizer.example([row.source, row.target], data);
    const fate = !hasText(row)
      ? 'empty'
      : isHeldOut(row)
        ? 'heldOut'
        : tokenizer.isTooLong(example)
          ? 'tooLong'
          : tokenizer.canWrite(example, data)
            ? 'used'
            : 'unwritable';
    counts[fate]++;
    if (fate !== 'used') continue;
    if (!tokenizer.canRead(row.source)) counts.partlyUnreadable++;
    pairs.push([row.source, row.target]);
    examples.push(example);
  }
  return { counts, pairs, dataset: tokenizer.dataset(examples, data) };
}

async function validationOf(stored: StoredTraining, mainRows: TabletPair[]): Promise<TabletPair[]> {
  const { validation, seed } = stored.job.training;
  const main = mainTask(stored.job.training);
  if (main.task === 'spans') return [];
  if (validation.file !== undefined)
    return (await readPairs(stored, { ...main, file: validation.file })).filter(hasText);
  return validation.share ? holdOut(mainRows.filter(hasText), validation.share, validation.most, seed) : [];
}

/** Reads every file, holds out the validation pairs, and plans the steps. The plan is written last. */
export async function prepare(stored: StoredTraining, watch: Watch): Promise<void> {
  const { base, stages } = stored.job.training;
  const clock = new Clock(watch);
  const rows = new Map<TrainingData, TabletPair[]>();
  for (const data of stages.flatMap((stage) => stage.data)) rows.set(data, await readPairs(stored, data));
  const main = mainTask(stored.job.training);
  const validation = await validationOf(stored, rows.get(main)!);
  const sources = new Set(validation.map(({ source }) => source));
  // A file of validation pairs may number its rows as the others do, so only a share's tablets are known to be the same ones.
  const tablets = new Set(stored.job.training.validation.share ? validation.map(({ tablet }) => tablet) : []);
  const isHeldOut = ({ tablet, source }: TabletPair) => tablets.has(tablet) || sources.has(source);
  // Another task's pair of the same source gives nothing away.
  const heldOutOf = (data: TrainingData) => (isSameTask(data, main) ? isHeldOut : () => false);

  await inScratchFolder(async (scratch) => {
    const folder = 'pinned' in base ? await fetchTokenizerFolder(base.pinned) : join(scratch, 'blank');
    if ('config' in base) {
      const texts = [...rows].flatMap(([data, own]) =>
        own.filter((row) => !heldOutOf(data)(row)).flatMap(({ source, target }) => [data.prefix + source, target]),
      );
      // A plan may have the same pairs in several files and stages.
      await writeBlankModel(folder, base, [...new Set(texts)]);
    }
    const tokenizer = await PairTokenizer.of(folder);
    const parameters = parametersOf(readConfig(folder));
    const plans: StagePlan[] = [];
    for (const [stage, { data: files, options }] of stages.entries()) {
      const [datasets, counts]: [Dataset[], DataCounts[]] = [[], []];
      for (const [index, data] of files.entries()) {
        const sifted = await sift(rows.get(data)!, data, heldOutOf(data), tokenizer, clock);
        const { name } = stored.job.files[data.file];
        if (sifted.pairs.length === 0)
          throw new InputError(`${name} has nothing to train on: ${describeCounts(sifted.counts)}.`);
        await stored.pairs(stage, index).write({ pairs: sifted.pairs });
        datasets.push(sifted.dataset);
        counts.push({ name, ...sifted.counts });
      }
      plans.push({
        ...planStage(options, datasets, { spec: tokenizer.spec, parameters, isNew: 'config' in base }),
        data: counts,
      });
    }
    await stored.validation().write({ pairs: validation.map(({ source, target }) => [source, target]) });
    const blank =
      'config' in base ? await storeFolder(stored.store, `${stored.folder}/checkpoints/blank`, folder) : undefined;
    await stored.plan().write({ stages: plans, validationPairs: validation.length, blank });
  });
}
