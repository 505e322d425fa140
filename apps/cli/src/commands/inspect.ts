import type { Command } from 'commander';
import type { InspectFlags } from '../inspect/run.js';
import { wholeNumber } from '../whole-number.js';

export function addInspectCommand(program: Command): void {
  program
    .command('inspect')
    .description('describe a file of texts or pairs: lengths, duplicates, gaps and unusual characters')
    .argument('<input>', 'a file, an s3:// address, or - for standard input')
    .option('--model <model>', 'also count the rows that it would split, and the characters that it cannot read')
    .option('--preset <name>', "how the model's sources are normalised and split (default: the manifest's)")
    .option('--segment-bytes <n>', "the most bytes in a segment (default: the manifest's or the preset's)", wholeNumber)
    .option('--text-column <name>', 'the column of texts')
    .option('--id-column <name>', 'the column of ids')
    .option('--json', 'print JSON')
    .action(async (input: string, flags: InspectFlags) => {
      const { runInspect } = await import('../inspect/run.js');
      await runInspect(input, flags);
    });
}
