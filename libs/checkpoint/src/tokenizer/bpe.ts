/** Gives a pair's place in the order of merges, if it is ever merged. */
export type RankOf = (left: string, right: string) => number | undefined;

/** A heap's key is a rank and a position in one number, so that of equal pairs the leftmost is merged first. */
const positions = 2 ** 30;

/**
 * Byte-pair encoding (Sennrich et al., 2016): merges neighbours in the order of their ranks. Gives the ids of the
 * pieces, and as a string each run of characters that have none.
 */
export function cutByMerges(word: string, rankOf: RankOf, ids: Map<string, number>): (number | string)[] {
  const symbols = Array.from(word);
  const before = new Int32Array(symbols.length + 1).map((_, i) => i - 1);
  const after = before.map((i) => i + 2);
  const rankAt = (i: number) =>
    i >= 0 && symbols[i] && after[i] < symbols.length ? rankOf(symbols[i], symbols[after[i]]) : undefined;
  const heap: number[] = [];
  const offer = (i: number) => {
    const rank = rankAt(i);
    if (rank !== undefined) push(heap, rank * positions + i);
  };
  symbols.forEach((_, i) => offer(i));
  while (heap.length > 0) {
    const key = pop(heap);
    const i = key % positions;
    // An entry is stale if either of its symbols has been merged since.
    if (rankAt(i) !== (key - i) / positions) continue;
    symbols[i] += symbols[after[i]];
    symbols[after[i]] = '';
    after[i] = after[after[i]];
    before[after[i]] = i;
    offer(before[i]);
    offer(i);
  }
  const parts: (number | string)[] = [];
  for (let i = 0; i < symbols.length; i = after[i]) {
    const last = parts.at(-1);
    if (!ids.has(symbols[i]) && typeof last === 'string') parts[parts.length - 1] = last + symbols[i];
    else parts.push(ids.get(symbols[i]) ?? symbols[i]);
  }
  return parts;
}

/** `merges` are in order, each as its two pieces with a space between them. */
export function ranksOf(merges: string[]): RankOf {
  const ranks = new Map<string, number>();
  merges.forEach((merge, rank) => ranks.set(merge, rank));
  return (left, right) => ranks.get(`${left} ${right}`);
}

function push(heap: number[], key: number): void {
  let at = heap.length;
  for (; at > 0 && heap[(at - 1) >> 1] > key; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
  heap[at] = key;
}

function pop(heap: number[]): number {
  const [least, key] = [heap[0], heap.pop()!];
  for (let at = 0; at < heap.length;) {
    const child = 2 * at + (heap[2 * at + 2] < heap[2 * at + 1] ? 2 : 1);
    const sinks = heap[child] < key;
    heap[at] = sinks ? heap[child] : key;
    at = sinks ? child : heap.length;
  }
  return least;
}
