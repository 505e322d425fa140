import type { Command } from 'commander';
import { serverOptions } from '#options';
import { withFlags } from '../flags.js';

export function addCommand(program: Command): void {
  withFlags(program.command('tune'), serverOptions)
    .description("fit a utility's weights to references, and write the recipe")
    .argument('<job>', "a finished job's id, or the .jsonl output of karum translate")
    .option('--reference <file>', "the references (default: the job's reference column)")
    .option('-o, --output <file>', 'where to write the recipe (default: standard output)')
    .action(async (job: string, flags) => (await import('../tune.js')).runTune(job, flags));
}
