import type { Generator, JobModel, Outcome, Settings } from '#schemas';
import { presets } from '#text';
import { shardName, type ShardName, StoredJob } from '../objects/stored-job.js';
import { unlessDamaged, type Watch } from '#jobs';
import { glossaryOf } from '../knowledge/indexes.js';
import { Clock } from './clock.js';
import { CrashLog, generateIsolating } from './isolate.js';

export interface StageContext extends Watch {
  /** Gives the loaded model, the same object for as long as it stays loaded. Called only if there is work for it. */
  generator?: (model: JobModel, settings: Settings) => Promise<Generator>;
}

/** The last attempt's pool or, at the first, that of a job that differs only in its utility. Either may be gone. */
function earlierPool(stored: StoredJob, task: ShardName & { model: number }) {
  const { poolsFrom, upgraded } = stored.job;
  const attempt = stored.attemptOf(task);
  if (attempt > 0) return stored.pool(task, task.model, attempt - 1);
  if (poolsFrom === undefined || upgraded) return undefined;
  return new StoredJob(stored.store, { ...stored.job, id: poolsFrom }).pool(task, task.model);
}

/** Writes one model's pool for one shard. A retry keeps the last attempt's draws and generates only what had failed. */
export async function generate(stored: StoredJob, task: ShardName & { model: number }, context: StageContext) {
  const { settings } = stored.job;
  if (!context.generator) throw new Error('This process was given no generator, so it cannot generate.');
  const model = settings.models[task.model];
  const attempt = stored.attemptOf(task);
  const { segments } = await stored.shard(task).read();
  const earlier = await earlierPool(stored, task)?.find().catch(unlessDamaged);
  const outcomes: Outcome[] = earlier?.outcomes ?? [];
  const wanted = [...segments.keys()].filter((index) => !earlier || 'error' in outcomes[index]);

  const unreported = new Set(segments.keys());
  const report = (index: number) => {
    context.onProgress?.();
    if (unreported.delete(index)) context.onSegment?.(Buffer.byteLength(segments[index]));
  };
  const request = {
    prefix: model.prefix,
    from: model.from,
    to: model.to,
    sources: wanted.map((index) => presets[model.preset].normalize(segments[index])),
    prepare: presets[model.preset].prepare,
    terms: (await glossaryOf(stored, model.preset))?.terms,
    recipe: settings.recipe,
    seed: settings.seed,
    signal: context.signal,
    onSource: (i: number) => report(wanted[i]),
  };
  const generator = wanted.length > 0 ? await context.generator(model, settings) : undefined;
  const log = new CrashLog(stored.store, `${stored.folder}/crashes`, `${shardName(task)}.${task.model}.${attempt}`);
  const clock = new Clock(context);
  const fresh = generator ? await generateIsolating(generator, request, log) : [];
  context.signal.throwIfAborted();
  wanted.forEach((index, i) => (outcomes[index] = storable(fresh[i])));

  // Of two runs of one task the first stands: on a GPU they may differ, and the first may have been reduced already.
  const pool = stored.pool(task, task.model);
  if (!(await pool.exists())) await pool.write({ outcomes, seconds: clock.seconds + (earlier?.seconds ?? 0) });
  await log.clear();
  unreported.forEach(report);
}

/** JSON has no infinity or NaN, and one such number would make the whole pool unreadable. */
function storable(outcome: Outcome): Outcome {
  if ('error' in outcome) return outcome;
  const draws = outcome.draws.filter(({ logProb }) => Number.isFinite(logProb));
  return draws.length > 0 ? { ...outcome, draws } : { error: 'the model gave no candidate with a finite probability' };
}
