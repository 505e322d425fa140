import type { Command } from 'commander';
import { tokenizeOption } from '../tokenize-option.js';

export function addCommand(program: Command): void {
  program
    .command('select')
    .description('choose from each pool of candidates the one that agrees best with the rest')
    .argument(
      '<pools>',
      'JSON Lines of {id, candidates, source?}, the .jsonl output of translate, or - for standard input',
    )
    .option('-o, --output <file>', 'where to write; .jsonl has every candidate (default: standard output, as text)')
    .option(
      '--utility <name>',
      'bleu-chrf, chrf, bleu, difflib, cosine, jaccard, faithfulness, probability, length, scores.NAME, or a mix such as chrf=0.5,bleu=0.5',
      'bleu-chrf',
    )
    .addOption(tokenizeOption())
    .action(async (pools: string, flags: { utility: string }) => {
      const { selectFile } = await import('#karum/files/select-file');
      const { parseUtility } = await import('#mbr');
      const written = await selectFile(pools, { ...flags, utility: parseUtility(flags.utility) });
      (await import('../written.js')).reportWritten(written);
    });
}
