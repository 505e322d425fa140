import { constants } from 'node:os';

/** Time for running tasks to withdraw. A download or a conversion does not listen, and is safe to cut off. */
const graceMilliseconds = 3000;

/** Aborts on Ctrl-C or SIGTERM, says `message`, and has the process end with the shell's code for that signal. */
export function abortOnInterrupt(message: string): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.once(name, () => {
      process.exitCode = 128 + constants.signals[name];
      process.once('exit', () => console.error(message));
      controller.abort();
      setTimeout(() => process.exit(), graceMilliseconds).unref();
    });
  }
  return controller.signal;
}
