import type { Command } from 'commander';
import { jobOptions, readOptions } from '#options';
import { withFlags } from '../flags.js';

export function addCommand(program: Command): void {
  const { preset, segmentBytes } = jobOptions;
  withFlags(program.command('inspect'), { preset, segmentBytes }, readOptions)
    .description('describe a file of texts or pairs: lengths, duplicates, gaps and unusual characters')
    .argument('<input>', 'a file, an s3:// address, or - for standard input')
    .option('--model <model>', 'also count the rows that it would split, and the characters that it cannot read')
    .option('--json', 'print JSON')
    .action(async (input: string, flags) => (await import('../inspect/run.js')).runInspect(input, flags));
}
