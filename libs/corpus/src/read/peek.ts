/** Reads items until `enough` holds, and returns them with a stream that still starts at the first. */
export async function peek<T>(
  items: AsyncIterable<T>,
  enough: (head: T[]) => boolean,
): Promise<{ head: T[]; all: AsyncIterable<T>; close: () => Promise<void> }> {
  const iterator = items[Symbol.asyncIterator]();
  const head: T[] = [];
  while (!enough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
  }
  const close = async () => void (await iterator.return?.());
  async function* all() {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await close();
    }
  }
  return { head, all: all(), close };
}
