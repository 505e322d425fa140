import type { Command } from 'commander';
import type { TranslateFlags } from '../translate/run.js';
import { wholeNumber } from '../whole-number.js';

export function addTranslateCommand(program: Command): void {
  program
    .command('translate')
    .description('translate a file; after an interruption, the same command resumes')
    .argument('<input>', 'a file, an s3:// address, or - for standard input')
    .option(
      '--model <model>',
      "a manifest's name, a Hugging Face id or a folder; repeat it for an ensemble",
      (model: string, models?: string[]) => [...(models ?? []), model],
    )
    .option('--adapter <folder>', 'a LoRA adapter to merge into the model')
    .option('--memory <pairs>', 'a file of pairs to retrieve from, alone or when the model fails or loops')
    .option('--preset <name>', 'plain, akkadian, akkadian-starter, chinese or nahuatl')
    .option('--prefix <text>', 'the prompt that goes before each source')
    .option(
      '--recipe <name|file>',
      'a built-in recipe, such as greedy, beam or deep-past, or a JSON file (default: mbr)',
    )
    .option('--utility <name>', "a utility, or a mix such as chrf=0.5,bleu=0.5, in place of the recipe's")
    .option('--seed <n>', 'the seed of the samples (default: 0)', wholeNumber)
    .option('--split <when>', 'auto splits rows longer than a segment; never keeps them whole (default: auto)')
    .option('--segment-bytes <n>', "the most bytes in a segment (default: the manifest's or the preset's)", wholeNumber)
    .option('--precision <name>', "int8, float32, bfloat16 or float16 (default: the device's best)")
    .option('--device <name>', 'auto, cpu, cuda or webgpu (default: auto)')
    .option('--threads <n>', 'CPU threads (default: all)', wholeNumber)
    .option('--text-column <name>', 'the column of texts')
    .option('--id-column <name>', 'the column of ids')
    .option('--reference-column <name>', 'a column of human translations to score the run against')
    .option('--keep-columns', "carry the input's other columns to the output")
    .option('-o, --output <file>', 'where to write (default: standard output, one translation a line)')
    .option('--format <name>', 'csv, tsv, jsonl, txt, xlsx, parquet or submission (default: from the extension)')
    .option('--n-best <n>', "write each segment's best candidates, ranked by utility", wholeNumber)
    .option('--server <url>', 'run the job on a Karum server, whose token is in KARUM_API_TOKEN')
    .action(async (input: string, flags: TranslateFlags) => {
      const { runTranslate } = await import('../translate/run.js');
      await runTranslate(input, flags);
    });
}
