import type { Command } from 'commander';
import { deviceOptions, jobOptions, outputOptions, resultOptions, serverOptions } from '#options';
import { withFlags } from '../flags.js';

export function addCommand(program: Command): void {
  const command = program
    .command('translate')
    .description('translate a file; after an interruption, the same command resumes')
    .argument('<input>', 'a file, an s3:// address, or - for standard input')
    .option(
      '--model <model>',
      "a manifest's name, a Hugging Face id or a folder; repeat it for an ensemble",
      (model: string, models?: string[]) => [...(models ?? []), model],
    )
    .option('--adapter <folder>', 'a LoRA adapter to merge into the model')
    .option('--reverse-model <model>', 'a model that translates the other way, to judge the candidates')
    .option('--memory <pairs|job>', "known pairs, or a job's corrections; an exact match is used as it is")
    .option('--glossary <terms>', 'terms with the translations that they must have, or an onomasticon');
  withFlags(command, jobOptions, deviceOptions, outputOptions, resultOptions, serverOptions).action(
    async (input: string, flags) => (await import('../translate/run.js')).runTranslate(input, flags),
  );
}
