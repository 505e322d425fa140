import { randomFor } from '#search';

export interface TabletPair {
  tablet: string;
  source: string;
  target: string;
}

/** Fewer pairs than this cannot tell one checkpoint from another. */
const leastToJudgeBy = 10;

/** Whole tablets, since the sentences of one resemble each other. The choice does not depend on the rows' order. */
export function holdOut(pairs: TabletPair[], share: number, most: number | undefined, seed: number): TabletPair[] {
  const wanted = Math.min(most ?? Infinity, Math.ceil(share * pairs.length));
  if (most !== undefined && wanted < leastToJudgeBy) return [];
  const tablets = new Map<string, TabletPair[]>();
  for (const pair of pairs) if (!tablets.get(pair.tablet)?.push(pair)) tablets.set(pair.tablet, [pair]);
  const lots = [...tablets].map(([tablet, own]) => ({ own, lot: randomFor(['validation', seed, tablet])(0, 0) }));
  const held: TabletPair[][] = [];
  let count = 0;
  // The last tablet is left to train on.
  for (const { own } of lots.sort((a, b) => a.lot - b.lot).slice(0, -1)) {
    if (count >= wanted) break;
    held.push(own);
    count += own.length;
  }
  return held.flat();
}
