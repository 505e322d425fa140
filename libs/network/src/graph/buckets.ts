import type { RelativePositions, Stack } from '#checkpoint';

/**
 * The relative-position bucket of a key that lies `offset` places after its query. Near keys have a bucket each, and
 * far ones share buckets that widen by a fixed ratio up to `maxDistance`. The encoder spends half its buckets on
 * each direction; the decoder only looks back.
 */
export function bucketOf(offset: number, stack: Stack, positions: RelativePositions): number {
  const buckets = stack === 'encoder' ? positions.buckets >> 1 : positions.buckets;
  const exact = buckets >> 1;
  const distance = Math.abs(offset);
  const wide = (Math.log(distance / exact) / Math.log(positions.maxDistance / exact)) * (buckets - exact);
  // The nudge keeps a distance that lies exactly on a boundary, such as 64, out of the bucket before.
  const bucket = distance < exact ? distance : Math.min(exact + Math.floor(wide + 1e-9), buckets - 1);
  return offset > 0 ? buckets + bucket : bucket;
}
