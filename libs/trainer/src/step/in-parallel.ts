/** Works through items, some at once. It ends only when nothing is running, since runs use memory that the caller frees. */
export async function inParallel<T>(items: T[], atOnce: number, work: (item: T, index: number) => Promise<void>) {
  const waiting = items.entries();
  const workers = Array.from({ length: atOnce }, async () => {
    for (const [index, item] of waiting) await work(item, index);
  });
  await Promise.allSettled(workers);
  await Promise.all(workers);
}
