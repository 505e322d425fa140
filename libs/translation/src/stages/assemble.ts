import { flagNames, type Report, type Settings } from '#schemas';
import { Scorer } from '#metrics';
import { catalogueOf } from '../objects/catalogue.js';
import type { Choice, PlannedRow, AssembledRow } from '../objects/schemas.js';
import { joinVerdicts } from '../objects/verdicts.js';
import type { StoredJob } from '../objects/stored-job.js';
import { sizeOf } from '../progress.js';
import type { Watch } from '#jobs';
import { bestPossible } from './best-possible.js';
import { Clock } from './clock.js';

const failuresInReport = 20;

async function assembleRow(
  row: PlannedRow,
  shards: { choices: Choice[] }[],
  settings: Settings,
  clock: Clock,
): Promise<AssembledRow> {
  const choices = row.segments.map(({ at, translation, retrieved }): Choice => {
    const flags: Choice['flags'] = retrieved ? ['retrieved'] : [];
    return at ? shards[at[0]].choices[at[1]] : { translation: translation!, confidence: 1, flags, candidates: [] };
  });
  const segments = row.segments.map(({ source, at }, index) => {
    const { translation, confidence, flags, error } = choices[index];
    return { source, translation, confidence, flags, error, at };
  });
  const best = row.reference === undefined ? undefined : await bestPossible(choices, row, settings, clock);
  return { ...row, ...joinVerdicts(row.source, segments, settings), best, segments };
}

/** Joins a window's segments into rows, without their candidates. From then on the rows can be read. */
export async function assembleWindow(stored: StoredJob, window: number, watch: Watch): Promise<void> {
  const clock = new Clock(watch);
  const [planned, results] = await Promise.all([
    stored.plannedWindow(window).read(),
    Promise.all(stored.shardsOf(window).map((shard) => stored.result(shard).read())),
  ]);
  const rows: AssembledRow[] = [];
  for (const row of planned.rows) {
    rows.push(await assembleRow(row, results, stored.job.settings, clock));
    if (clock.needsPause) await clock.pause();
  }
  const total = (stage: 'generate' | 'reduce') => results.reduce((sum, { seconds }) => sum + seconds[stage], 0);
  // First, since the rows mark the window as done.
  await stored.catalogue(window).write(catalogueOf(rows));
  await stored
    .assembledWindow(window)
    .write({ rows, seconds: { generate: total('generate'), reduce: total('reduce') } });
}

/** Counts and scores the rows of every window for the report, which marks the job as done. */
export async function assembleJob(stored: StoredJob, watch: Watch): Promise<void> {
  const { id, input, memory, glossary, settings, utility, upgraded } = stored.job;
  const clock = new Clock(watch);
  const flags = Object.fromEntries(flagNames.map((flag) => [flag, 0])) as Report['flags'];
  const counts = { rows: 0, segments: 0, flags, failures: [] as Report['failures'] };
  const seconds = { plan: stored.plan!.seconds, generate: 0, reduce: 0 };
  const [chosen, best] = [new Scorer(settings.recipe.tokenize), new Scorer(settings.recipe.tokenize)];
  let scored = false;

  function count(row: AssembledRow): void {
    const { position, id, error, reference } = row;
    counts.rows++;
    counts.segments += row.segments.length;
    for (const flag of row.flags) flags[flag]++;
    if (error !== undefined && counts.failures.length < failuresInReport) counts.failures.push({ position, id, error });
    // A row that nobody has translated says nothing about quality.
    if (!reference?.trim()) return;
    chosen.add(row.translation, [reference]);
    best.add(row.best!, [reference]);
    scored = true;
  }

  for (const index of stored.windows.keys()) {
    const window = await stored.assembledWindow(index).read();
    seconds.generate += window.seconds.generate;
    seconds.reduce += window.seconds.reduce;
    for (const row of window.rows) {
      count(row);
      if (clock.needsPause) await clock.pause();
    }
  }

  const scores = scored ? { chosen: chosen.corpus(), best: best.corpus() } : undefined;
  const finished = new Date().toISOString();
  const translated = sizeOf(stored).segments;
  await stored.report().write({
    id,
    input,
    memory,
    glossary,
    settings,
    utility,
    upgraded,
    ...counts,
    translated,
    scores,
    finished,
    seconds,
  });
}
