import { bytesOf, limits } from '../limits.js';

/**
 * The first `count` items of some batches, with a stream that still starts at the first. Long items make the head
 * shorter, so that it stays small. It does not depend on where the batches end.
 */
export async function peek<T>(
  batches: AsyncIterable<T[]> | Iterable<T[]>,
  count: number,
): Promise<{ head: T[]; all: AsyncIterable<T[]> }> {
  const rest = (async function* () {
    yield* batches;
  })();
  const seen: T[][] = [];
  const head: T[] = [];
  let bytes = 0;
  const isFull = () => head.length === count || bytes > limits.rowBytes / 2;
  while (!isFull()) {
    const { done, value: batch } = await rest.next();
    if (done) break;
    if (batch.length > 0) seen.push(batch);
    for (let i = 0; i < batch.length && !isFull(); i++) {
      head.push(batch[i]);
      bytes += bytesOf(batch[i]);
    }
  }
  async function* all() {
    yield* seen.splice(0);
    yield* rest;
  }
  return { head, all: all() };
}
