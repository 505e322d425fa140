import { type Command, Option } from 'commander';
import { decimal, wholeNumber } from '../flags.js';

const actions = () => import('../label/actions.js');
const runHelp = "a finished job's id, or the .jsonl output of karum translate";

function withFilters(command: Command): Command {
  return command
    .option('--server <url>', 'the server that has the job (default: the local store)')
    .option('--human <files...>', 'human translations; their tablets get no pseudo-labels')
    .option('--exclude <files...>', 'test or validation sets; whatever overlaps them is removed')
    .option('--min-confidence <x>', 'the least confidence, from 0 to 1 (default: 0)', decimal)
    .option('--keep <share>', 'the most confident share to keep, from 0 to 1 (default: 1)', decimal)
    .option('--allow-flags <flags>', 'flags that do not remove a pair, such as cut,retrieved', (text) =>
      text.split(','),
    )
    .option('--min-ratio <x>', "the least ratio of a translation's bytes to its source's (default: 0.3)", decimal)
    .option('--max-ratio <x>', 'the greatest such ratio (default: 3)', decimal)
    .option('--min-number-agreement <x>', 'the least share of numbers on both sides (default: 0.5)', decimal)
    .option('--preset <name>', "the notation to write (default: the job's)");
}

function withSynthesis(command: Command): Command {
  return command
    .option('--templates <file>', 'a JSON file of templates to add to the built-in ones')
    .option('--formulas <n>', 'how many pairs to make from templates', wholeNumber, 5000)
    .option('--variants <n>', 'how many variants to make of each human pair', wholeNumber, 1)
    .option('--seed <n>', 'the seed of every random choice', wholeNumber, 0);
}

function withOutput(command: Command): Command {
  return command
    .option('-o, --output <file>', 'where to write (default: standard output, as JSON Lines)')
    .option('--format <name>', 'jsonl, parquet, csv, tsv or xlsx (default: from the extension)');
}

export function addCommand(program: Command): void {
  const label = program.command('label').description('make training data from jobs, templates and publications');

  withOutput(withFilters(label.command('pairs', { isDefault: true })))
    .description("write a job's segments as filtered pairs")
    .argument('<job>', runHelp)
    .action(async (job: string, flags) => (await actions()).pairs(job, flags));

  withSynthesis(withFilters(label.command('stages')))
    .description('write three training stages, a validation set that leaks into none, and a data card')
    .argument('[jobs...]', `each ${runHelp}`)
    .option('--in-domain <files...>', 'the human pairs for stage 3 and validation (default: those of --human)')
    .option('--model <model>', 'a model with which to cut long human pairs into sentence pairs')
    .option('--names <file>', 'an onomasticon, to add Old Assyrian formulas and variants to stage 1')
    .option('--validation <share>', 'the share of in-domain tablets to hold out', decimal, 0.05)
    .requiredOption('-o, --output <folder>', 'where to write')
    .addOption(new Option('--format <name>', "the files' format").choices(['jsonl', 'parquet']).default('jsonl'))
    .action(async (jobs: string[], flags) => (await actions()).stages(jobs, flags));

  withOutput(withSynthesis(label.command('synthesize')))
    .description('write Old Assyrian formulas, and variants of human pairs')
    .requiredOption('--names <file>', 'an onomasticon')
    .option('--human <files...>', 'the pairs to make variants of')
    .option('--preset <name>', 'the notation to write', 'akkadian')
    .action(async (flags) => (await actions()).synthesize(flags));

  withOutput(label.command('recover'))
    .description('give published translations the transliterations of the tablets they cite')
    .argument('<extracted>', 'a file with the columns reference and translation')
    .requiredOption('--corpus <file>', 'tablets with their ids and transliterations')
    .option('--catalogue <file>', 'ids with aliases, label or excavation_no, if the corpus lacks them')
    .option('--report <file>', 'where to list every row that found no tablet')
    .action(async (extracted: string, flags) => (await actions()).recover(extracted, flags));
}
