import { resolve } from 'node:path';
import { checkOutput, writeRecords } from '#corpus';
import { InputError } from '#errors';
import {
  type AlignedPart,
  alignPairs,
  checkPairOutput,
  inBatches,
  misfits,
  pairOf,
  withTablets,
  writePairs,
} from '#labels';
import { presets } from '#text';
import type { PairsInput } from '#translation';
import { fileOf, openGivenPairs, type PairsOptions } from './input.js';
import { type RaterOptions, withRater } from './rater.js';

export interface AlignOptions extends RaterOptions, PairsOptions {
  /** A file for the parts that do not fit. */
  report?: string;
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** A part of the input's row number `row`, counted from 1, in the notation of the model's preset. */
export type Aligned = AlignedPart & { row: number; tablet: string };

/** Cuts each pair into sentence pairs. It gives every part, and writes those that fit to `output`. */
export async function align(input: PairsInput, options: AlignOptions): Promise<Aligned[]> {
  const { output: path, format, report } = options;
  const inputs = [fileOf(input)];
  if (path !== undefined) await checkPairOutput({ path, format, inputs });
  if (report !== undefined) {
    if (resolve(report) === resolve(path ?? '')) throw new InputError('Give --report and -o different files.');
    await checkOutput({ path: report, inputs });
  }
  const aligned = await withRater(options, async (aligner) => {
    const { normalize, tidy } = presets[aligner.presetName];
    const pairs: { tablet: string; source: string; translation: string }[] = [];
    for await (const { row, tablet } of withTablets(await openGivenPairs(input, options)))
      pairs.push({ tablet, source: normalize(row.source), translation: tidy(row.translation) });
    let done = 0;
    const onRows = (count: number) => options.onProgress?.({ done: (done += count), total: pairs.length });
    const parts = await alignPairs(pairs, { ...aligner, onRows });
    return parts.flatMap((own, i) => own.map((part): Aligned => ({ row: i + 1, tablet: pairs[i].tablet, ...part })));
  });
  if (path !== undefined) {
    const pairs = aligned.flatMap(({ tablet, source, translation, misfit }) =>
      misfit ? [] : pairOf('human', tablet, source, translation),
    );
    await writePairs(inBatches(pairs), { path, format, inputs });
  }
  if (report !== undefined) {
    const records = aligned.flatMap(({ misfit, ...part }) => (misfit ? { ...part, problem: misfits[misfit] } : []));
    const columns = ['row', 'tablet', 'problem', 'source', 'translation'];
    await writeRecords(inBatches(records), { path: report, inputs, columns, textColumn: 'problem' });
  }
  return aligned;
}
