import type { Command } from 'commander';
import { withPairFlags } from '../pair-flags.js';

export function addCommand(program: Command): void {
  withPairFlags(program.command('align'))
    .description('cut long pairs into sentence pairs')
    .option('--report <file>', 'where to list every part that does not fit')
    .action(async (pairs: string, flags) => (await import('../pairs.js')).runAlign(pairs, flags));
}
