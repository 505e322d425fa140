// The rows that a utility is fitted to: those of a job, or of its JSON Lines output, that have a reference.
import { z } from 'zod';
import { collect, type Input, openTable, openTranslations } from '#corpus';
import { InputError, parseInput } from '#errors';
import type { RecipeInput } from '#schemas';
import { builtInRecipes, defaultRecipe } from '#schemas';
import { type Preset, presets } from '#text';
import { joinSides } from '../files/join.js';
import { translatedSchema } from '../files/translated.js';
import type { JobsOptions } from '../jobs/jobs.js';
import { namesJob, openJobs } from '../jobs/open.js';

const rowSchema = translatedSchema.extend({ id: z.string(), reference: z.string().optional() });
export type TunedRow = z.output<typeof rowSchema>;

/** Fitting holds every candidate in memory, and gains nothing from more rows than this. */
const mostRows = 20_000;

export interface Run {
  recipe: RecipeInput;
  preset: Preset;
  rows: TunedRow[];
}

async function runOf(job: Input, options: JobsOptions): Promise<Run> {
  if (!namesJob(job)) {
    const table = await openTable(job);
    const rows = (await collect(table)).map((record, i) =>
      parseInput(rowSchema, record, `${table.name}, record ${i + 1}`),
    );
    return { recipe: builtInRecipes[defaultRecipe], preset: presets.raw, rows };
  }
  const jobs = await openJobs(options);
  const status = await jobs.status(job);
  if ('training' in status || !status.report) throw new InputError(`Job ${job} is not a finished translation.`);
  if (status.report.rows > mostRows)
    throw new InputError(`Job ${job} has over ${mostRows} rows. Tune on a smaller one.`);
  const rows: TunedRow[] = [];
  for await (const batch of jobs.rows(job, { candidates: true }))
    rows.push(...batch.map((row) => rowSchema.parse(row)));
  return {
    recipe: { ...status.settings.recipe, utility: status.utility },
    preset: presets[status.settings.preset],
    rows,
  };
}

/** `reference` is a file, joined to the rows as `karum score` joins it, in place of the job's own reference column. */
export async function readReferenced(job: Input, reference: Input | undefined, options: JobsOptions): Promise<Run> {
  const run = await runOf(job, options);
  if (reference !== undefined) {
    const file = await openTranslations(reference);
    const given = { name: file.name, hasIds: file.hasIds, rows: await collect(file) };
    const { texts } = joinSides([{ name: 'the job', hasIds: true, rows: run.rows }, given]);
    run.rows.forEach((row, i) => (row.reference = texts[1][i]));
  }
  return { ...run, rows: run.rows.filter((row) => row.reference?.trim()) };
}
