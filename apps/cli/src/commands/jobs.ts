import type { Command } from 'commander';
import { jobOptions, outputOptions, resultOptions, serverOptions } from '#options';
import { wholeNumber, withFlags } from '../flags.js';

const actions = () => import('../jobs.js');

export function addCommand(program: Command): void {
  const jobs = program.command('jobs').description("see and control the jobs of this machine's store, or of a server");
  const command = (usage: string, description: string) =>
    withFlags(jobs.command(usage), serverOptions).description(description);

  command('list', 'show the jobs, newest first')
    .option('--limit <n>', 'how many, up to 1000 (default: 100)', wholeNumber)
    .option('--offset <n>', 'how many to pass over', wholeNumber)
    .option('--json', 'print JSON')
    .action(async (flags) => (await actions()).list(flags));

  command('status <job>', "show a job's progress, or its summary when it is done")
    .option('--json', 'print JSON, with the settings and the report')
    .action(async (id: string, flags) => (await actions()).status(id, flags));

  withFlags(command('results <job>', "write a job's output"), outputOptions, resultOptions, {
    keepColumns: jobOptions.keepColumns,
  })
    .option('--partial', 'write the rows that are ready of a job that is not done')
    .action(async (id: string, flags) => (await actions()).results(id, flags));

  withFlags(command('select <job>', "choose again from a finished job's pools"), outputOptions)
    .requiredOption('--utility <name>', 'a utility, or a mix such as chrf=0.5,bleu=0.5')
    .action(async (id: string, flags) => (await actions()).select(id, flags));

  command('cancel <job>', 'stop a job, keeping what is done').action(async (id: string, flags) =>
    (await actions()).cancel(id, flags),
  );

  command('retry <job>', "finish a stopped job, or make a finished one's failed rows and damaged objects again").action(
    async (id: string, flags) => (await actions()).retry(id, flags),
  );

  command('delete <job...>', 'remove jobs with their input and results').action(async (ids: string[], flags) =>
    (await actions()).remove(ids, flags),
  );
}
