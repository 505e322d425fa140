import { checkOutput } from '#corpus';
import { parseInput } from '#errors';
import { listQuerySchema, resultsQuerySchema } from '#schemas';
import { openJobs, progressOf, type ServedStatus } from '#karum';
import { printable, table } from './table.js';
import { paceOf } from './translate/progress-bar.js';
import { attend } from './translate/run.js';
import { exitCodeOf, summaryOf } from './translate/summary.js';
import { reportWritten } from './written.js';

interface Flags {
  server?: string;
  json?: boolean;
}

const stateOf = ({ state, waiting }: ServedStatus) => (waiting ? 'waiting' : state);

export async function list({ server, json, ...page }: Flags): Promise<void> {
  const query = parseInput(listQuerySchema, page, 'options');
  const { total, jobs, damaged = [] } = await (await openJobs({ server })).list(query);
  for (const { error } of damaged) console.error(printable(error));
  if (json) return console.log(JSON.stringify(jobs, null, 2));
  const rows = jobs.map((job) => {
    const { done, total } = progressOf(job);
    return [job.id, stateOf(job), `${done}/${total}`, job.created.replace(/\.\d+/, ''), job.name];
  });
  console.log(table([['ID', 'STATE', 'SEGMENTS', 'CREATED', 'NAME'], ...rows], 'left'));
  if (query.offset + jobs.length + damaged.length < total)
    console.error(`${jobs.length} of ${total} jobs. --offset shows the others.`);
}

export async function status(id: string, { server, json }: Flags): Promise<void> {
  const job = await (await openJobs({ server })).status(id);
  if (json) return console.log(JSON.stringify(job, null, 2));
  const { rows, report, error, waiting } = job;
  const progress = progressOf(job);
  console.log(`Job ${id} (${printable(job.name)}): ${stateOf(job)}`);
  if (report) return console.log(summaryOf(report));
  console.log(`${progress.done}/${progress.total} segments${paceOf(progress)}; ${rows.done}/${rows.total} rows ready`);
  if (waiting) console.log(printable(waiting));
  if (error) console.log(printable(error));
}

interface ResultFlags extends Flags {
  output?: string;
  format?: string;
  nBest?: number;
  partial?: boolean;
  keepColumns?: boolean;
}

export async function results(
  id: string,
  { server, output, format, nBest, partial = false, keepColumns }: ResultFlags,
) {
  const target = { path: output, format, inputs: [] };
  const shape = {
    ...parseInput(resultsQuerySchema, { format: await checkOutput(target), nBest }, 'options'),
    partial,
    keepColumns,
  };
  const jobs = await openJobs({ server });
  const { report } = await jobs.status(id);
  reportWritten(await jobs.write(id, target, shape));
  if (report) process.exitCode = exitCodeOf(report);
}

export async function cancel(id: string, { server }: Flags): Promise<void> {
  const jobs = await openJobs({ server });
  await jobs.cancel(id);
  console.error(`Job ${id} is ${(await jobs.status(id)).state}.`);
}

export function retry(id: string, { server }: Flags): Promise<void> {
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
