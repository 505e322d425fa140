import { InputError } from '#errors';
import type { JobStore } from '#jobs';
import { type KnownPair, openJob } from '#translation';
import { rowsAt } from '../results/rows.js';
import { Corrections } from './corrections.js';

/** A job's corrected segments, in order, as a memory for another job. */
export async function correctedPairs(store: JobStore, id: string): Promise<KnownPair[]> {
  const stored = await openJob(store, id);
  const corrections = await Corrections.of(stored);
  const positions = [...(await corrections.checkWhole()).keys()].sort((a, b) => a - b);
  if (positions.length === 0) throw new InputError(`Job ${id} has no corrections to use as a memory.`);
  const pairs: KnownPair[] = [];
  for await (const rows of rowsAt(stored, positions, corrections))
    for (const { source, translation, corrected } of rows.flatMap(({ segments }) => segments))
      if (corrected) pairs.push({ source, translation });
  return pairs;
}
