// A step is run in parts that fit in memory. They depend on the batch and the model, never on the machine, so that the
// gradients are added in one order and the weights come out the same for any number of threads.
import type { ModelSpec } from '#checkpoint';

/** The target has its end token, and not the token that the decoder starts with. */
export interface Example {
  source: ArrayLike<number>;
  target: ArrayLike<number>;
}

/**
 * What one part's activations may take, unless it is a single example. Each part passes over all the weights, so a large
 * model wants few parts. A small one gains more from parts that stay in the processor's cache.
 */
export const partBytesFor = (parameters: number): number => Math.min(900e6, Math.max(50e6, 16 * parameters));

/** About what the forward pass keeps for the backward pass. */
function bytesOf({ source, target }: Example, spec: ModelSpec): number {
  const dense = 10 * spec.dModel + 5 * spec.dFf;
  const encoder = spec.encoderLayers * (dense + 3 * spec.heads * source.length);
  const decoder = spec.decoderLayers * (1.5 * dense + 3 * spec.heads * (source.length + target.length));
  return 4 * (source.length * encoder + target.length * (decoder + 3 * spec.vocabSize));
}

/** Cuts items, in order, into `count` runs of about equal size. None is empty, if there are enough items. */
export function cutEvenly<T>(items: T[], count: number, sizeOf: (item: T) => number): T[][] {
  const total = items.reduce((sum, item) => sum + sizeOf(item), 0);
  const runs: T[][] = [];
  let passed = 0;
  for (const [i, item] of items.entries()) {
    const isDue = passed + sizeOf(item) / 2 > (runs.length * total) / count || items.length - i <= count - runs.length;
    if (i === 0 || (isDue && runs.length < count)) runs.push([]);
    runs.at(-1)!.push(item);
    passed += sizeOf(item);
  }
  return runs;
}

/** Examples of like length share a part, so that attention sees little padding. */
export function partsOf(batch: Example[], spec: ModelSpec, lanes: number, partBytes: number): Example[][] {
  const bytes = batch.reduce((sum, example) => sum + bytesOf(example, spec), 0);
  const sorted = batch.toSorted((a, b) => a.source.length - b.source.length);
  return cutEvenly(sorted, lanes * Math.ceil(bytes / partBytes / lanes), (example) => bytesOf(example, spec));
}
