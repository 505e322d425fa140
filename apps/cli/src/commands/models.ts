import type { Command } from 'commander';
import { wholeNumber } from '../flags.js';

const actions = () => import('../models.js');

export function addCommand(program: Command): void {
  const models = program.command('models').description('list, download and register models');

  models
    .command('list')
    .description('show the manifests: the bundled ones and your own')
    .option('--json', 'print JSON')
    .action(async (flags) => (await actions()).list(flags));

  models
    .command('pull')
    .description('download the latest of a model and convert it, so that it starts at once and works offline')
    .argument('<model...>', "a manifest's name, a Hugging Face id, a folder or an s3:// prefix")
    .option('--adapter <folder>', 'a LoRA adapter to merge')
    .option('--precision <name>', 'int8, float32, bfloat16 or float16', 'int8')
    .action(async (names: string[], flags) => (await actions()).pull(names, flags));

  models
    .command('add')
    .description('write a manifest, so that a model and its prompt have a name')
    .argument('<name>', 'the name to give it')
    .argument('<model>', 'a Hugging Face id, a folder or an s3:// prefix')
    .option('--prefix <text>', 'the prompt before every source (may be empty)')
    .option('--preset <name>', 'the notation and prompt that the model was trained with')
    .option('--from <code>', 'the language of the sources')
    .option('--to <code>', 'the language to write')
    .option('--revision <name>', 'a branch, tag or commit of a Hugging Face id')
    .option('--adapter <folder>', 'a LoRA adapter to merge')
    .option('--segment-bytes <n>', 'split rows longer than this', wholeNumber)
    .action(async (name: string, id: string, flags) => (await actions()).add(name, id, flags));
}
