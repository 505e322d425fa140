import { type Command, Option } from 'commander';
import type { NormalizeOptions } from '#karum';

export function addNormalizeCommand(program: Command): void {
  program
    .command('normalize')
    .description("write a file's texts in a preset's notation")
    .argument('<input>', 'a file, an s3:// address, or - for standard input')
    .requiredOption('--preset <name>', 'plain, akkadian, akkadian-starter, chinese or nahuatl')
    .addOption(
      new Option('--side <side>', 'whether the texts are sources or translations')
        .choices(['source', 'target'])
        .default('source'),
    )
    .option('-o, --output <file>', 'where to write (default: standard output, one text a line)')
    .option('--format <name>', 'csv, tsv, jsonl, txt, xlsx, parquet or submission (default: from the extension)')
    .option('--text-column <name>', 'the column of texts')
    .option('--id-column <name>', 'the column of ids')
    .option('--keep-columns', "carry the input's other columns to the output")
    .action(async (input: string, flags: NormalizeOptions) => {
      const { normalizeFile } = await import('#karum');
      await normalizeFile(input, flags);
    });
}
