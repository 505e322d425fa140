import { checkOutput } from '#corpus';
import { parseInput } from '#errors';
import { listQuerySchema, resultsQuerySchema } from '#schemas';
import { type AnyStatus, openJobs, progressOf, trainingsOnServer, trainingsOnStore } from '#karum';
import { reportOf } from '#jobs';
import { parseUtility } from '#mbr';
import type { OutputShape } from '#review';
import { attendTraining, trainingSummary } from './train.js';
import { printable, table } from './table.js';
import { paceOf } from './translate/progress-bar.js';
import { attend } from './translate/run.js';
import { exitCodeOf, summaryOf } from './translate/summary.js';
import { reportWritten } from './written.js';

interface Flags {
  server?: string;
  json?: boolean;
}

const stateOf = ({ state, waiting }: AnyStatus) => (waiting ? 'waiting' : state);

export async function list({ server, json, ...page }: Flags): Promise<void> {
  const query = parseInput(listQuerySchema, page, 'options');
  const { total, jobs, damaged = [] } = await (await openJobs({ server })).list(query);
  for (const { error } of damaged) console.error(printable(error));
  if (json) return console.log(JSON.stringify(jobs, null, 2));
  const rows = jobs.map((job) => {
    const { done, total } = 'training' in job ? job.training.steps : progressOf(job);
    return [job.id, stateOf(job), `${done}/${total}`, job.created.replace(/\.\d+/, ''), job.name];
  });
  console.log(table([['ID', 'STATE', 'SEGMENTS', 'CREATED', 'NAME'], ...rows], 'left'));
  if (query.offset + jobs.length + damaged.length < total)
    console.error(`${jobs.length} of ${total} jobs. --offset shows the others.`);
}

function standingOf(job: AnyStatus): string {
  if ('training' in job) {
    const { steps, result } = job.training;
    return result ? trainingSummary(job.training) : `${steps.done}/${steps.total} steps`;
  }
  if (job.report) return summaryOf(job.report);
  const progress = progressOf(job);
  return `${progress.done}/${progress.total} segments${paceOf(progress)}; ${job.rows.done}/${job.rows.total} rows ready`;
}

export async function status(id: string, { server, json }: Flags): Promise<void> {
  const job = await (await openJobs({ server })).status(id);
  if (json) return console.log(JSON.stringify(job, null, 2));
  console.log(`Job ${id} (${printable(job.name)}): ${stateOf(job)}\n${standingOf(job)}`);
  if (job.state === 'done') return;
  for (const line of [job.waiting, job.error]) if (line) console.log(printable(line));
}

type ResultFlags = Flags & Omit<OutputShape, 'format'> & { output?: string; format?: string };

export async function results(id: string, { server, output, format, nBest, ...flags }: ResultFlags) {
  const target = { path: output, format, inputs: [] };
  const query = parseInput(resultsQuerySchema, { format: await checkOutput(target), nBest }, 'options');
  const jobs = await openJobs({ server });
  const job = await jobs.status(id);
  reportWritten(await jobs.write(id, target, { ...query, ...flags }));
  if ('report' in job && job.report) process.exitCode = exitCodeOf(job.report);
}

export async function select(id: string, { utility, ...flags }: ResultFlags & { utility: string }): Promise<void> {
  const { server, output, format } = flags;
  if (output !== undefined) await checkOutput({ path: output, format, inputs: [] });
  await attend(server, async (watch) => {
    const jobs = await openJobs({ server, ...watch });
    await jobs.select(id, parseUtility(utility));
    const report = await jobs.finish(id);
    if (output !== undefined) await results(id, flags);
    return report;
  });
}

export async function cancel(id: string, { server }: Flags): Promise<void> {
  const jobs = await openJobs({ server });
  await jobs.cancel(id);
  console.error(`Job ${id} is ${(await jobs.status(id)).state}.`);
}

export async function retry(id: string, { server }: Flags): Promise<void> {
  const known = await openJobs({ server });
  // A job whose status cannot be read is a translation to mend, or gives its own error below.
  if ((await known.status(id).catch(() => undefined))?.kind === 'train') {
    await known.retry(id);
    return attendTraining(server, async (watch) => {
      const trainings =
        server === undefined ? await trainingsOnStore(undefined, watch) : trainingsOnServer(server, undefined, watch);
      const status = await trainings.finish(id);
      return reportOf({ ...status, report: status.training.result && status.training });
    });
  }
  return attend(server, async (watch) => {
    const jobs = await openJobs({ server, ...watch });
    await jobs.retry(id);
    return jobs.finish(id);
  });
}

export async function remove(ids: string[], { server }: Flags): Promise<void> {
  const jobs = await openJobs({ server });
  for (const id of ids) {
    await jobs.delete(id);
    console.error(`Deleted job ${id}.`);
  }
}
