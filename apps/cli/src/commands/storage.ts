import type { Command } from 'commander';
import { wholeNumber } from '../flags.js';

const actions = () => import('../storage.js');

export function addCommand(program: Command): void {
  const storage = program.command('storage').description('see and free what the store and the cache hold');

  storage
    .command('show', { isDefault: true })
    .description('show the size of the jobs, uploads and models')
    .option('--json', 'print JSON, with each job and model')
    .action(async (flags) => (await actions()).show(flags));

  storage
    .command('free')
    .description('remove old jobs or cached models; an unfinished job and its models always stay')
    .option('--cache', 'the models in the cache, which are made again when needed')
    .option('--jobs-older-than <days>', 'the done, failed and cancelled jobs unchanged for this long', wholeNumber)
    .option('--corrected', 'among those jobs, even trainings and the ones with corrections')
    .option('--dry-run', 'say what would go, and remove nothing')
    .action(async (flags) => (await actions()).free(flags));
}
