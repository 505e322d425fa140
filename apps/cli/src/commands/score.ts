import type { Command } from 'commander';
import { scoreReport } from '../score-report.js';
import { tokenizeOption } from '../tokenize-option.js';

export function addCommand(program: Command): void {
  program
    .command('score')
    .description('score translations against references with BLEU and chrF++')
    .argument('<output>', 'the translations, or - for standard input')
    .requiredOption('--reference <files...>', 'one or more files, each with a reference for every row')
    .option('--baseline <file>', "another system's output, to test the difference against")
    .addOption(tokenizeOption())
    .option('--per-row', 'also score each row')
    .option('--json', 'print JSON')
    .action(async (output: string, { reference, json, ...options }: { reference: string[]; json?: boolean }) => {
      const { evaluate } = await import('#karum/files/evaluate');
      const evaluation = await evaluate(output, { references: reference, ...options });
      console.log(json ? JSON.stringify(evaluation) : scoreReport(evaluation));
    });
}
