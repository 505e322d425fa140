import type { Command } from 'commander';
import type { ViewFlags } from '../view.js';
import { wholeNumber } from '../whole-number.js';

export function addViewCommand(program: Command): void {
  program
    .command('view <job>')
    .description("review and correct a job's translations in a browser")
    .option('--server <url>', 'a Karum server, in place of KARUM_STORE')
    .option('--port <n>', 'the port (default: any free one)', wholeNumber)
    .option('--no-open', 'print the address, and start no browser')
    .action(async (job: string, flags: ViewFlags) => (await import('../view.js')).view(job, flags));
}
