import type { Settings } from '#schemas';
import { widthOf } from '#search';

const segmentsInShard = { least: 16, most: 512 };
/** Bounds the size of a shard's pool under a very wide recipe. */
const drawsInShard = 16_384;
/** Parameters x hypotheses x bytes: 16 sentences of 24 hypotheses for a billion parameters on a CPU. */
const costOfShard = 16 * 1e9 * 24 * 100;
const gpuSpeedUp = 32;

/**
 * The part of one shard that a segment of so many bytes fills. It depends on the job and never on the machine, since
 * the shard decides which rows are batched together.
 */
export function shareOfShard({ models, recipe, precision }: Settings): (bytes: number) => number {
  const width = widthOf(recipe.searches);
  const parameters = Math.max(0, ...models.map(({ pinned }) => pinned.parameters));
  const budget = costOfShard * (precision === 'bfloat16' || precision === 'float16' ? gpuSpeedUp : 1);
  const least = Math.max(1 / segmentsInShard.most, width / drawsInShard);
  return (bytes) => Math.min(Math.max((parameters * width * bytes) / budget, least), 1 / segmentsInShard.least);
}

/** Cuts segments into shards of similar length and cost. The longest come first, so that a job ends on quick ones. */
export function cutShards<T extends { bytes: number }>(segments: T[], shareOf: (bytes: number) => number): T[][] {
  const shards: T[][] = [];
  let filled = Infinity;
  for (const segment of segments.toSorted((a, b) => b.bytes - a.bytes)) {
    if (filled >= 1) {
      shards.push([]);
      filled = 0;
    }
    shards.at(-1)!.push(segment);
    filled += shareOf(segment.bytes);
  }
  return shards;
}
