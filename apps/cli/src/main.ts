import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError, messageOf } from '#errors';
import { addDoctorCommand } from './commands/doctor.js';
import { addInspectCommand } from './commands/inspect.js';
import { addLabelCommand } from './commands/label.js';
import { addJobsCommand } from './commands/jobs.js';
import { addModelsCommand } from './commands/models.js';
import { addNormalizeCommand } from './commands/normalize.js';
import { addScoreCommand } from './commands/score.js';
import { addSelectCommand } from './commands/select.js';
import { addServeCommand } from './commands/serve.js';
import { addStorageCommand } from './commands/storage.js';
import { addTrainCommand } from './commands/train.js';
import { addTranslateCommand } from './commands/translate.js';
import { addViewCommand } from './commands/view.js';
import { preload } from './preload.js';

const { version } = createRequire(import.meta.url)('../../../../package.json') as { version: string };

// A command's module declares its flags and imports its work inside the action, so `--help` loads no lib.
const program = new Command('karum')
  .description('Translate whole corpora with minimum Bayes risk selection, and train the models that do it.')
  .version(version)
  .hook('preAction', (_, command) => preload(command.name()))
  .exitOverride();

addTranslateCommand(program);
addTrainCommand(program);
addNormalizeCommand(program);
addSelectCommand(program);
addScoreCommand(program);
addInspectCommand(program);
addLabelCommand(program);
addModelsCommand(program);
addServeCommand(program);
addJobsCommand(program);
addViewCommand(program);
addStorageCommand(program);
addDoctorCommand(program);

// `karum ... | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

// No top-level await, so that bin/karum.js can `require` this module.
program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(`karum: ${messageOf(error)}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
});
