import type { Command } from 'commander';
import type { Manifest } from '#checkpoint';
import { table } from '../table.js';
import { wholeNumber } from '../flags.js';

export function addModelsCommand(program: Command): void {
  const models = program.command('models').description('list, download and register models');

  models
    .command('list')
    .description('show the manifests: the bundled ones and your own')
    .option('--json', 'print JSON')
    .action(list);

  models
    .command('pull')
    .description('download the latest of a model and convert it, so that it starts at once and works offline')
    .argument('<model...>', "a manifest's name, a Hugging Face id, a folder or an s3:// prefix")
    .option('--adapter <folder>', 'a LoRA adapter to merge')
    .option('--precision <name>', 'int8, float32, bfloat16 or float16', 'int8')
    .action(pull);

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
    .action(add);
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const manifests = (await import('#checkpoint')).listManifests();
  if (json) return console.log(JSON.stringify(manifests, null, 2));
  const rows = [
    ['NAME', 'ID', 'PRESET', 'LICENCE', 'PREFIX'],
    ...manifests.map(({ name, id, preset, licence, prefix }) => [
      name,
      id,
      preset ?? '',
      licence ?? '',
      JSON.stringify(prefix) ?? '',
    ]),
  ];
  console.log(table(rows, 'left'));
}

async function pull(models: string[], flags: { adapter?: string; precision: string }): Promise<void> {
  const [{ findManifest, pinModel, precisions }, { convertModel }, { parseInput }, { z }] = await Promise.all([
    import('#checkpoint'),
    import('#network'),
    import('#errors'),
    import('zod'),
  ]);
  const precision = parseInput(z.enum(precisions), flags.precision, '--precision');
  for (const manifest of models.map(findManifest)) {
    const pinned = await pinModel({ ...manifest, adapter: flags.adapter ?? manifest.adapter }, { refresh: true });
    await convertModel(pinned, precision);
    console.log(`${pinned.name} (${pinned.digest.slice(0, 12)}) is ready in ${precision}.`);
  }
}

async function add(name: string, id: string, flags: Omit<Manifest, 'id'>): Promise<void> {
  const { addManifest } = await import('#checkpoint');
  console.log(`Wrote ${await addManifest({ name, id, ...flags })}`);
}
