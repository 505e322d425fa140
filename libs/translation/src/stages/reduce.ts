import type { Choice } from '../objects/schemas.js';
import type { ShardName, StoredJob } from '../objects/stored-job.js';
import { choose } from './choose.js';
import { Clock } from './clock.js';
import type { StageContext } from './generate.js';
import { glossaryOf, memoryOf } from '../knowledge/indexes.js';
import { judgesOf } from '../utility.js';

export async function readPooled(stored: StoredJob, shard: ShardName) {
  const [{ segments }, pools] = await Promise.all([
    stored.shard(shard).read(),
    Promise.all(stored.job.settings.models.map((_, model) => stored.pool(shard, model).read())),
  ]);
  return { segments, pools };
}

/** Chooses a translation for each segment of a shard, across every model's pool. */
export async function reduce(stored: StoredJob, shard: ShardName, context: StageContext): Promise<void> {
  const { job } = stored;
  const clock = new Clock(context);
  const { segments, pools } = await readPooled(stored, shard);
  const judged = await Promise.all(
    judgesOf(job).map(async ({ judge, term }) => ({ term, ...(await stored.ratings(shard, judge).read()) })),
  );
  const [memory, glossary] = [await memoryOf(stored), await glossaryOf(stored)];
  const choices: Choice[] = [];
  for (const [index, segment] of segments.entries()) {
    const outcomes = pools.map((pool) => pool.outcomes[index]);
    const ratings = judged.map(({ term, ratings: all }) => ({ term, perToken: new Map(all[index]) }));
    choices.push(choose(job, segment, outcomes, { memory, onomasticon: glossary?.onomasticon, ratings }));
    // With no model, retrieving is what translates.
    if (pools.length === 0) context.onSegment?.(Buffer.byteLength(segment));
    if (clock.needsPause) await clock.pause();
  }
  const generate = pools.reduce((sum, pool) => sum + pool.seconds, 0);
  await stored.result(shard).write({ choices, seconds: { generate, reduce: clock.seconds } });
}
