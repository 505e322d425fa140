import { type Command, Option } from 'commander';
import { jobOptions, outputOptions, readOptions } from '#options';
import { withFlags } from '../flags.js';
import type { NormalizeOptions } from '#karum';

export function addCommand(program: Command): void {
  withFlags(program.command('normalize'), outputOptions, readOptions, { keepColumns: jobOptions.keepColumns })
    .description("write a file's texts in a preset's notation")
    .argument('<input>', 'a file, an s3:// address, or - for standard input')
    .requiredOption('--preset <name>', jobOptions.preset.help)
    .addOption(
      new Option('--side <side>', 'whether the texts are sources or translations')
        .choices(['source', 'target'])
        .default('source'),
    )
    .action(async (input: string, flags: NormalizeOptions) => {
      const { normalizeFile } = await import('#karum/files/normalize-file');
      (await import('../written.js')).reportWritten(await normalizeFile(input, flags));
    });
}
