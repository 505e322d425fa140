import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError, messageOf } from '#errors';
import { preload } from './preload.js';

const { version } = createRequire(import.meta.url)('../../../../package.json') as { version: string };

// A command's module declares its flags and imports its work inside the action, so `--help` loads no lib.
const program = new Command('karum')
  .description('Translate whole corpora with minimum Bayes risk selection, and train the models that do it.')
  .version(version)
  .hook('preAction', (_, command) => preload(command))
  .exitOverride();

/** The files of commands/, in the order of the help. */
const commands =
  'translate train normalize select tune score rate align inspect label models serve jobs view storage doctor'.split(
    ' ',
  );

async function run(asked: string): Promise<void> {
  for (const name of commands.includes(asked) ? [asked] : commands) {
    const { addCommand } = (await import(`./commands/${name}.js`)) as { addCommand: (program: Command) => void };
    addCommand(program);
  }
  await program.parseAsync();
}

// `karum ... | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

// No top-level await, so that bin/karum.js can `require` this module.
run(process.argv[2]).catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(`karum: ${messageOf(error)}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
});
