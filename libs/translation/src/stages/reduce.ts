import type { Choice } from '../objects/schemas.js';
import type { ShardName, StoredJob } from '../objects/stored-job.js';
import { choose } from './choose.js';
import { Clock } from './clock.js';
import type { StageContext } from './generate.js';
import { memoryOf } from './memory.js';

/** Chooses a translation for each segment of a shard, across every model's pool. */
export async function reduce(stored: StoredJob, shard: ShardName, context: StageContext): Promise<void> {
  const { job } = stored;
  const clock = new Clock(context);
  const [{ segments }, pools] = await Promise.all([
    stored.shard(shard).read(),
    Promise.all(job.settings.models.map((_, model) => stored.pool(shard, model).read())),
  ]);
  const choices: Choice[] = [];
  for (const [index, segment] of segments.entries()) {
    const outcomes = pools.map((pool) => pool.outcomes[index]);
    choices.push(await choose(job, segment, outcomes, () => memoryOf(stored)));
    // With no model, retrieving is what translates.
    if (pools.length === 0) context.onSegment?.(Buffer.byteLength(segment));
    if (clock.needsPause) await clock.pause();
  }
  const generate = pools.reduce((sum, pool) => sum + pool.seconds, 0);
  await stored.result(shard).write({ choices, seconds: { generate, reduce: clock.seconds } });
}
