import type { Command } from 'commander';
import { serverOptions } from '#options';
import { wholeNumber, withFlags } from '../flags.js';

export function addCommand(program: Command): void {
  withFlags(program.command('view <job>'), serverOptions)
    .description("review and correct a job's translations in a browser")
    .option('--port <n>', 'the port (default: any free one)', wholeNumber)
    .option('--no-open', 'print the address, and start no browser')
    .action(async (job: string, flags) => (await import('../view.js')).view(job, flags));
}
