import { presets } from '#text';
import type { ShardName, StoredJob } from '../objects/stored-job.js';
import type { Judge } from '../utility.js';
import { Clock } from './clock.js';
import { pooledDraws } from './draws.js';
import type { StageContext } from './generate.js';
import { readPooled } from './reduce.js';

/** Writes one judge's ratings of every model's candidates for a shard. */
export async function rate(stored: StoredJob, shard: ShardName, { judge, model, term }: Judge, context: StageContext) {
  if (!context.generator) throw new Error('This process was given no generator, so it cannot rate.');
  const { settings } = stored.job;
  const { segments, pools } = await readPooled(stored, shard);
  const [{ normalize }, clock] = [presets[model.preset], new Clock(context)];
  const candidates: { source: string; texts: string[] }[] = [];
  for (const [index, segment] of segments.entries()) {
    const source = presets[settings.preset].normalize(segment);
    const outcomes = pools.map((pool) => pool.outcomes[index]);
    candidates.push({
      source,
      texts: [...new Set(pooledDraws(settings, source, outcomes).draws.map(({ text }) => text))],
    });
    if (clock.needsPause) await clock.pause();
  }
  const pairs = candidates.flatMap(({ source, texts }, index) =>
    term === 'reverse'
      ? texts.map((text) => ({ source: normalize(text), targets: [source] }))
      : { source: normalize(segments[index]), targets: texts },
  );
  const generator = await context.generator(model, settings);
  const { prefix, from, to } = model;
  const answers = await generator.rate({
    prefix,
    from,
    to,
    pairs,
    signal: context.signal,
    onSource: () => context.onProgress?.(),
  });
  const perToken = answers.flatMap((answer, i) =>
    'error' in answer ? pairs[i].targets.map(() => NaN) : answer.map(({ logProb, tokens }) => logProb / tokens),
  );
  let next = 0;
  const ratings = candidates.map(({ texts }) =>
    texts.map((text): [string, number] => [text, perToken[next++]]).filter(([, value]) => Number.isFinite(value)),
  );
  await stored.ratings(shard, judge).write({ ratings });
}
