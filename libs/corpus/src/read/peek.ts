/** Reads items until `enough` holds, and returns them with a stream that still starts at the first. */
export async function peek<T>(
  items: AsyncIterable<T> | Iterable<T>,
  enough: (head: T[]) => boolean,
): Promise<{ head: T[]; all: AsyncIterable<T> }> {
  const rest = (async function* () {
    yield* items;
  })();
  const head: T[] = [];
  while (!enough(head)) {
    const next = await rest.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* all() {
    yield* head;
    yield* rest;
  }
  return { head, all: all() };
}

/** Enough batches to hold `count` records. */
export function recordsIn(count: number): (head: readonly (readonly unknown[])[]) => boolean {
  return (head) => head.reduce((sum, batch) => sum + batch.length, 0) >= count;
}
