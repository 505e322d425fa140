import type { Command } from 'commander';
import { filterOptions } from '#options';
import { withFlags } from '../flags.js';
import { withPairFlags } from '../pair-flags.js';

export function addCommand(program: Command): void {
  withFlags(withPairFlags(program.command('rate')), filterOptions)
    .description("give each pair a model's probability of its translation, or keep the likely pairs")
    .action(async (pairs: string, flags) => (await import('../pairs.js')).runRate(pairs, flags));
}
