import type { T5Config } from '#checkpoint';
import { endOfRound, widthOf } from '#search';
import type { Recipe } from '#schemas';
import type { Layout } from '../decode/decoder.js';

/** What one lane may use. */
export interface Allowance {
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
}

/** Sources that may share a batch, whose memory is laid out for the longest. */
export interface Shelf<Source> {
  sources: Source[];
  sourceTokens: number;
  newTokens: number;
}

/** Sums over a source padded to any multiple of this round alike. */
export const padded = (tokens: number): number => Math.ceil(tokens / 16) * 16;

/**
 * Sorts sources, longest first, onto shelves whose shortest is at least a sixth of their longest.
 */
export function shelve<Source extends { tokens: number[]; newTokens: number }>(sources: Source[]) {
  const shelves: Shelf<Source>[] = [];
  for (const source of sources.toSorted((a, b) => b.tokens.length - a.tokens.length)) {
    const sourceTokens = padded(source.tokens.length);
    if (6 * sourceTokens < (shelves.at(-1)?.sourceTokens ?? Infinity)) {
      shelves.push({ sources: [], sourceTokens, newTokens: 0 });
    }
    const shelf = shelves[shelves.length - 1];
    shelf.sources.push(source);
    shelf.newTokens = Math.max(shelf.newTokens, source.newTokens);
  }
  return shelves;
}

/** A wave's last rows run almost alone, and only so many others make up for that. */
export const leastWaveRows = 200;
/** Waves are for speed alone, so they do not take all the memory that they could. */
const mostWaveBytes = 1.5e9;

export interface Plan extends Layout {
  inWaves: boolean;
  /** The most rows that one task may have. */
  taskRows: number;
  /** The sources that the encoder takes at once. */
  encodeAtOnce: number;
  /** The most that the batch can take, were every row to reach its limit. */
  bytes: number;
}

/** The largest useful batch for a shelf that fits the allowance, or the least that can run when none does. */
export function planBatch(shelf: Shelf<unknown>, recipe: Recipe, config: T5Config, allowance: Allowance): Plan {
  const { sourceTokens, newTokens } = shelf;
  const width = widthOf(recipe.searches);
  const firstWidth = widthOf(recipe.searches.slice(0, endOfRound(recipe, 0)));
  const least = Math.max(...recipe.searches.map((search) => (search.type === 'beam' ? search.beams : 1)));
  const cached = 2 * config.decoderLayers * config.heads * config.dKv;
  const tokenBytes = cached * allowance.crossBytes;
  // Besides the caches, a run holds a few tensors of each kind at a time: scores, hidden values and logits.
  const rowBytes =
    newTokens * cached * allowance.pastBytes + 4 * (4 * config.dFf + 8 * config.heads * (sourceTokens + newTokens));
  const encodingBytes = sourceTokens * (tokenBytes + 4 * 5 * (config.dFf + config.heads * sourceTokens));
  const plan = (rows: number, inWaves: boolean): Plan => {
    // A source keeps its place until its last hypothesis ends, so there are more sources than full sets of rows.
    const sources = Math.min(rows, allowance.sources, Math.ceil((2 * rows) / firstWidth));
    const encodeAtOnce = Math.max(
      1,
      Math.min(Math.floor(allowance.encoderTokens / sourceTokens), Math.ceil(rows / firstWidth)),
    );
    const logitBytes = 4 * 6 * config.vocabSize * Math.min(rows, allowance.scoredRows);
    const bytes = rows * rowBytes + logitBytes + 2 * sources * sourceTokens * tokenBytes + encodeAtOnce * encodingBytes;
    return {
      inWaves,
      rows,
      sources,
      sourceTokens,
      newTokens,
      // A product with one row takes another kernel, whose sums round differently.
      minWidth: Math.min(width, 2),
      taskRows: Math.min(width, rows),
      encodeAtOnce,
      bytes,
    };
  };
  const widestRow = Math.max(
    4 * config.vocabSize,
    (Math.max(newTokens, sourceTokens) * tokenBytes) / (2 * config.decoderLayers),
  );
  const usefulRows = width * Math.min(shelf.sources.length, allowance.sources);
  const largest = (most: number, inWaves: boolean): Plan => {
    let rows = Math.min(Math.max(most, width), usefulRows);
    const bytes = Math.min(allowance.bytes, inWaves ? mostWaveBytes : Infinity);
    const fits = () => plan(rows, inWaves).bytes <= bytes && rows * widestRow <= allowance.tensorBytes;
    while (rows > least && !fits()) rows = Math.max(least, Math.floor(rows * 0.9));
    return plan(rows, inWaves);
  };
  const wave = allowance.waveRows && largest(allowance.waveRows, true);
  return wave && wave.rows >= Math.min(leastWaveRows, usefulRows) ? wave : largest(allowance.rows, false);
}

/** The same plan with half the room, or nothing when it holds only one task already. */
export function halve(plan: Plan): Plan | undefined {
  const half = (n: number) => Math.ceil(n / 2);
  if (plan.rows <= plan.taskRows) return undefined;
  return {
    ...plan,
    rows: Math.max(plan.taskRows, half(plan.rows)),
    sources: half(plan.sources),
    encodeAtOnce: half(plan.encodeAtOnce),
  };
}
