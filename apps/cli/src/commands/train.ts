import type { Command } from 'commander';
import { deviceOptions, pairOptions, runOptions, serverOptions, stageOptions } from '#options';
import { withFlags } from '../flags.js';
import type { TrainFlags } from '../train.js';

export function addCommand(program: Command): void {
  const command = program
    .command('train')
    .description('fine-tune a model, or train a new one; after an interruption, the same command resumes')
    .argument('[pairs...]', 'files of pairs, or the folder that karum label stages wrote')
    .option('--plan <file>', 'a JSON file of stages, each with its options and files')
    .requiredOption('-o, --output <folder>', 'a new folder for the model')
    .option('--name <name>', 'also give the model this name, for --model');
  withFlags(command, runOptions, pairOptions, stageOptions, deviceOptions, serverOptions).action(
    async (pairs: string[], flags: TrainFlags) => (await import('../train.js')).runTrain(pairs, flags),
  );
}
