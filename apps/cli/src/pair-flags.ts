import type { Command } from 'commander';
import { deviceOptions, modelOptions, pairOptions, readOptions } from '#options';
import { withFlags } from './flags.js';

/** The argument and flags of a command that gives a file of pairs to a model. */
export function withPairFlags(command: Command): Command {
  command
    .argument('<pairs>', 'a file, an s3:// address, or - for standard input')
    .requiredOption('--model <model>', "a manifest's name, a Hugging Face id or a folder")
    .option('--adapter <folder>', 'a LoRA adapter to merge into the model')
    .option('-o, --output <file>', 'where to write (default: standard output, as JSON Lines)')
    .option('--format <name>', 'jsonl, parquet, csv, tsv or xlsx (default: from the extension)');
  return withFlags(command, readOptions, { targetColumn: pairOptions.targetColumn }, modelOptions, deviceOptions);
}
