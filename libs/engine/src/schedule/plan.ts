import type { ModelSpec } from '#checkpoint';
import { endOfRound, widthOf } from '#search';
import type { Recipe } from '#schemas';
import type { Source } from './task.js';
import { tuning } from './tuning.js';

/** What one lane may use. */
export interface LaneBudget {
  bytes: number;
  /** The rows and the sources of a step beyond which a larger batch gains nothing. */
  rows: number;
  sources: number;
  /** If given, the rows of a wave: a batch that takes its tasks at the start only, so that all rows are at one position. */
  waveRows?: number;
  /** The rows whose logits are held at once. */
  scoredRows: number;
  /** The padded tokens that the encoder takes at once. */
  encoderTokens: number;
  /** The largest tensor that the device's kernels can index. */
  tensorBytes: number;
  /** The size of one number in the self-attention cache, and in the cross-attention one. */
  pastBytes: number;
  crossBytes: number;
  /** The CPU's cross-attention wants room for as many keys as a source has rows, though it reads none of the padding. */
  padsToWidth?: boolean;
}

/** Sources that may share a batch, whose memory is laid out for the longest. */
export type LengthGroup = Pick<BatchShape, 'sourceTokens' | 'newTokens'> & { sources: Source[] };

/** Pads to a multiple of 16, so that float sums over a source do not depend on its batch. */
export const padded = (tokens: number): number => Math.ceil(tokens / 16) * 16;

/** Sorts sources, longest first, into groups of like length. */
export function groupByLength(sources: Source[]): LengthGroup[] {
  const groups: LengthGroup[] = [];
  for (const source of sources.toSorted((a, b) => b.tokens.length - a.tokens.length)) {
    const sourceTokens = padded(source.tokens.length);
    if (tuning.lengthRatio * sourceTokens < (groups.at(-1)?.sourceTokens ?? Infinity)) {
      groups.push({ sources: [], sourceTokens, newTokens: 0 });
    }
    const group = groups[groups.length - 1];
    group.sources.push(source);
    group.newTokens = Math.max(group.newTokens, source.newTokens);
  }
  return groups;
}

/** The sizes that a batch keeps from start to end. */
export interface BatchShape {
  rows: number;
  sources: number;
  /** What every source is padded to at first. */
  sourceTokens: number;
  newTokens: number;
  /** The least width of the cross-attention grid. */
  minWidth: number;
}

export interface BatchPlan extends BatchShape {
  inWaves: boolean;
  /** What `sourceTokens` may shrink to. */
  leastPadding: number;
  /** The most rows that one task may have. */
  taskRows: number;
  /** The sources that the encoder takes at once. */
  encodeAtOnce: number;
  /** The most that the batch can take, were every row to reach its limit. */
  bytes: number;
}

/** The largest useful batch for a group that fits the budget, or the least that can run when none does. */
export function planBatch(group: LengthGroup, recipe: Recipe, spec: ModelSpec, budget: LaneBudget): BatchPlan {
  const { newTokens } = group;
  const width = widthOf(recipe.searches);
  const leastPadding = budget.padsToWidth ? padded(width) : 0;
  const sourceTokens = Math.max(group.sourceTokens, leastPadding);
  const firstWidth = widthOf(recipe.searches.slice(0, endOfRound(recipe, 0)));
  const least = Math.max(...recipe.searches.map((search) => (search.type === 'beam' ? search.beams : 1)));
  const cached = 2 * spec.decoderLayers * spec.heads * spec.dKv;
  const tokenBytes = cached * budget.crossBytes;
  // Besides the caches, a run holds a few tensors of each kind at a time: scores, hidden values and logits.
  const rowBytes =
    newTokens * cached * budget.pastBytes + 4 * (4 * spec.dFf + 8 * spec.heads * (sourceTokens + newTokens));
  const encodingBytes = sourceTokens * (tokenBytes + 4 * 5 * (spec.dFf + spec.heads * sourceTokens));
  const plan = (rows: number, inWaves: boolean): BatchPlan => {
    // A source keeps its place until its last hypothesis ends, so there are more sources than full sets of rows.
    const sources = Math.min(rows, budget.sources, Math.ceil((2 * rows) / firstWidth));
    const encodeAtOnce = Math.min(Math.floor(budget.encoderTokens / sourceTokens) || 1, Math.ceil(rows / firstWidth));
    const logitBytes = 4 * 6 * spec.vocabSize * Math.min(rows, budget.scoredRows);
    const bytes = rows * rowBytes + logitBytes + 2 * sources * sourceTokens * tokenBytes + encodeAtOnce * encodingBytes;
    // A product with one row takes another kernel, whose sums round differently.
    const shape = { rows, sources, sourceTokens, newTokens, minWidth: Math.min(width, 2) };
    return { ...shape, inWaves, leastPadding, taskRows: Math.min(width, rows), encodeAtOnce, bytes };
  };
  const layerBytes = (Math.max(newTokens, sourceTokens) * tokenBytes) / (2 * spec.decoderLayers);
  const widestRow = Math.max(4 * spec.vocabSize, layerBytes);
  const usefulRows = width * Math.min(group.sources.length, budget.sources);
  const largest = (most: number, inWaves: boolean): BatchPlan => {
    let rows = Math.min(Math.max(most, width), usefulRows);
    const bytes = Math.min(budget.bytes, inWaves ? tuning.wave.mostBytes : Infinity);
    const fits = () => plan(rows, inWaves).bytes <= bytes && rows * widestRow <= budget.tensorBytes;
    while (rows > least && !fits()) rows = Math.max(least, Math.floor(rows * 0.9));
    return plan(rows, inWaves);
  };
  const wave = budget.waveRows && largest(budget.waveRows, true);
  return wave && wave.rows >= Math.min(tuning.wave.leastRows, usefulRows) ? wave : largest(budget.rows, false);
}

/** The same plan with half the room, or nothing when it holds only one task already. */
export function halve(plan: BatchPlan): BatchPlan | undefined {
  const half = (n: number) => Math.ceil(n / 2);
  if (plan.rows <= plan.taskRows) return undefined;
  const rows = Math.max(plan.taskRows, half(plan.rows));
  return { ...plan, rows, sources: half(plan.sources), encodeAtOnce: half(plan.encodeAtOnce) };
}
