import { checkOutput, guardNotice, type Input } from '#corpus';
import type { Report, ResultRow } from '#schemas';
import { checkShape, type RowRange } from '#review';
import { isTexts } from '#translation';
import { RefusedError } from './client/connection.js';
import { isJob, type Jobs, type Order } from './jobs/jobs.js';
import { namesJob, openJobs } from './jobs/open.js';
import { parseOptions, type TranslateOptions } from './options.js';
import { Spool } from './spool.js';

export interface Translated {
  /** The job's id, settings, counts, flags and timings, and its scores if it has a reference column. */
  report: Report;
  /** The rows, in the input's order. */
  rows(this: void, range?: RowRange): AsyncGenerator<ResultRow>;
}

async function start(jobs: Jobs, { input, memory, glossary, ...order }: Order) {
  const spool = new Spool();
  try {
    if (!isTexts(input)) input = await spool.rereadable(input);
    if (namesJob(memory)) memory = { job: memory };
    else if (memory !== undefined && !isJob(memory)) memory = await spool.rereadable(memory);
    if (glossary !== undefined) glossary = await spool.rereadable(glossary);
    return await jobs.start({ ...order, input, memory, glossary });
  } finally {
    spool.remove();
  }
}

/**
 * Translates a file, or a list of texts, in this process or on a server. Work is kept as it is done: after an abort or
 * a crash the same call resumes, and after it has finished the same call runs no model.
 */
export async function translate(input: Input | readonly string[], options: TranslateOptions): Promise<Translated> {
  const { memory, glossary, output, format, store, server, token, signal, onProgress, onNotice, onStart, ...rest } =
    options;
  const { model: models, reverseModel, adapter, device, threads, nBest, ...jobOptions } = await parseOptions(rest);
  const recipeFile =
    typeof options.recipe === 'string' && typeof jobOptions.recipe !== 'string' ? options.recipe : undefined;
  const target = { path: output, format, inputs: [isTexts(input) ? undefined : input, memory, glossary, recipeFile] };
  const shape = { format: await checkOutput(target), nBest, keepColumns: jobOptions.keepColumns };
  checkShape(shape);

  const jobs = await openJobs({ store, server, token, device, threads, signal, onProgress, onNotice });
  const started = await start(jobs, { input, memory, glossary, models, reverseModel, adapter, options: jobOptions });
  onStart?.(started);
  const report = await jobs.finish(started.job);
  if (output !== undefined) {
    const write = () => jobs.write(started.job, target, shape);
    // A server that finds a part of the job damaged makes it again, and says meanwhile that the job is not done.
    const { guardedCells } = await write().catch((error: unknown) => {
      if (!(error instanceof RefusedError && error.status === 409)) throw error;
      return jobs.finish(started.job).then(write);
    });
    const notice = guardNotice(guardedCells);
    if (notice) onNotice?.(notice);
  }
  return {
    report,
    async *rows(range) {
      for await (const rows of jobs.rows(started.job, range)) yield* rows;
    },
  };
}
