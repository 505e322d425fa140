import type { T5Config } from '#model';
import { endOfRound, type Recipe, widthOf } from '#search';
import type { Layout } from '../decode/decoder.js';

/** What one lane may use. */
export interface Allowance {
  bytes: number;
  /** The rows of a step beyond which a larger batch gains nothing. */
  rows: number;
  /** The padded tokens that the encoder takes at once. */
  encoderTokens: number;
  /** The shortest source that is padded to the length of another, as a share of that length. */
  shelfRatio: number;
  /** The largest tensor that the device's kernels can index. */
  tensorBytes: number;
  /** The size of one cached number. */
  cacheBytes: number;
}

/** Sources of similar length, which are padded alike and may share a batch. */
export interface Shelf<Source> {
  sources: Source[];
  sourceTokens: number;
  newTokens: number;
}

const padding = 16;

/**
 * Sorts sources, longest first, onto shelves whose shortest is at least `ratio` of their longest. The result depends on
 * the sources alone, so a source is padded alike on every machine.
 */
export function shelve<Source extends { tokens: number[]; newTokens: number }>(sources: Source[], ratio: number) {
  const shelves: Shelf<Source>[] = [];
  for (const source of sources.toSorted((a, b) => b.tokens.length - a.tokens.length)) {
    const sourceTokens = Math.ceil(source.tokens.length / padding) * padding;
    if (!(sourceTokens >= ratio * (shelves.at(-1)?.sourceTokens ?? Infinity))) {
      shelves.push({ sources: [], sourceTokens, newTokens: 0 });
    }
    const shelf = shelves[shelves.length - 1];
    shelf.sources.push(source);
    shelf.newTokens = Math.max(shelf.newTokens, source.newTokens);
  }
  return shelves;
}

export interface Plan extends Layout {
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
  const tokenBytes = 2 * config.decoderLayers * config.heads * config.dKv * allowance.cacheBytes;
  // Besides the caches, a run holds a few tensors of each kind at a time: scores, hidden values and logits.
  const rowBytes =
    newTokens * tokenBytes +
    4 * (6 * config.vocabSize + 4 * config.dFf + 8 * config.heads * (sourceTokens + newTokens));
  const encodingBytes = sourceTokens * (tokenBytes + 4 * 5 * (config.dFf + config.heads * sourceTokens));
  const plan = (rows: number): Plan => {
    // A source keeps its place until its last hypothesis ends, so there are more sources than full sets of rows.
    const sources = Math.min(rows, Math.ceil((2 * rows) / firstWidth));
    const encodeAtOnce = Math.max(
      1,
      Math.min(Math.floor(allowance.encoderTokens / sourceTokens), Math.ceil(rows / firstWidth)),
    );
    const bytes = rows * rowBytes + sources * sourceTokens * tokenBytes + encodeAtOnce * encodingBytes;
    // A product with one row takes another kernel, whose sums round differently.
    return { rows, sources, sourceTokens, newTokens, minWidth: Math.min(width, 2), encodeAtOnce, bytes };
  };
  let rows = Math.max(least, Math.min(Math.max(allowance.rows, width), width * shelf.sources.length));
  const widestRow = Math.max(
    4 * config.vocabSize,
    (Math.max(newTokens, sourceTokens) * tokenBytes) / (2 * config.decoderLayers),
  );
  const fits = () => plan(rows).bytes <= allowance.bytes && rows * widestRow <= allowance.tensorBytes;
  while (rows > least && !fits()) rows = Math.max(least, Math.floor(rows * 0.9));
  return plan(rows);
}

/** The same plan with half the room, or nothing when it cannot shrink and still hold a task of `width`. */
export function halve(plan: Plan, width: number): Plan | undefined {
  const half = (n: number) => Math.ceil(n / 2);
  if (plan.rows <= width) return undefined;
  return {
    ...plan,
    rows: Math.max(width, half(plan.rows)),
    sources: half(plan.sources),
    encodeAtOnce: half(plan.encodeAtOnce),
  };
}
