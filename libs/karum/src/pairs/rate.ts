import { z } from 'zod';
import { checkOutput, collect, keepColumns, type Pair, writeRecords } from '#corpus';
import { parseInput } from '#errors';
import { inBatches } from '#labels';
import { filterOptions } from '#options';
import { shapeOf } from '#schemas';
import { presets } from '#text';
import type { PairsInput } from '#translation';
import { fileOf, openGivenPairs, type PairsOptions } from './input.js';
import { type RaterOptions, withRater } from './rater.js';

const filtersSchema = z.object(shapeOf(filterOptions));

export interface RateOptions extends RaterOptions, PairsOptions, z.input<typeof filtersSchema> {
  onProgress?: (progress: { done: number; total: number }) => void;
}

export interface RatedPair extends Pair {
  /** Of the translation with its end token. Null, with an `error`, if the model cannot take the pair. */
  logProb: number | null;
  tokens: number | null;
  /** The probability per token, from 0 to 1. */
  confidence: number;
  error?: string;
  /** Whether it passes `minConfidence` and `keep`. Only those that do are written. */
  kept: boolean;
}

const columns = ['id', 'source', 'translation', 'logProb', 'tokens', 'confidence', 'error'];
/** Confidences are rounded, and those of very unlikely pairs would tie. */
const perToken = ({ logProb, tokens }: RatedPair) => (logProb ?? -Number.MAX_VALUE) / (tokens ?? 1);
const rounded = (value: number) => Number(value.toFixed(4));

/** A model's probability of each pair's translation given its source, both in the notation that it is trained on. */
export async function rate(input: PairsInput, options: RateOptions): Promise<RatedPair[]> {
  const { minConfidence = 0, keep = 1 } = parseInput(filtersSchema, options, 'options');
  const { output: path } = options;
  const output = { path, format: options.format ?? (path === '-' ? 'jsonl' : undefined), inputs: [fileOf(input)] };
  if (path !== undefined) await checkOutput(output);
  const rows = await openGivenPairs(input, options);
  const pairs = await collect(rows);
  const rated: RatedPair[] = [];
  await withRater(options, async ({ presetName, rate: ask }) => {
    const { normalize, tidy } = presets[presetName];
    for (const batch of inBatches(pairs)) {
      const answers = await ask(
        batch.map((pair) => ({ source: normalize(pair.source), targets: [tidy(pair.translation)] })),
      );
      for (const [i, answer] of answers.entries()) {
        if ('error' in answer)
          rated.push({ ...batch[i], logProb: null, tokens: null, confidence: 0, ...answer, kept: false });
        else {
          const [{ logProb, tokens }] = answer;
          const confidence = rounded(Math.exp(logProb / tokens));
          rated.push({ ...batch[i], logProb: rounded(logProb), tokens, confidence, kept: false });
        }
      }
      options.onProgress?.({ done: rated.length, total: pairs.length });
    }
  });
  const passing = rated
    .filter(({ confidence }) => confidence >= minConfidence)
    .sort((a, b) => perToken(b) - perToken(a));
  for (const pair of passing.slice(0, Math.ceil(keep * passing.length))) pair.kept = true;
  if (path === undefined) return rated;

  const own = columns.filter((column) => column !== 'error' || rated.some(({ error }) => error));
  const keeper = keepColumns(own, rows.otherColumns, rows.columnTypes);
  const records = rated.flatMap(({ kept, columns: others, ...pair }) => (kept ? keeper.add(pair, others) : []));
  await writeRecords(inBatches(records), { ...output, ...keeper, textColumn: 'confidence' });
  return rated;
}
