import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const command = fileURLToPath(new URL('../../bin/karum.js', import.meta.url));

interface Launch {
  env?: Record<string, string>;
  cwd?: string;
  input?: string;
}

/** Starts the built command. `ended` gives its exit code and all that it wrote. */
export function startKarum(args: string[], { env, cwd, input = '' }: Launch = {}) {
  const child = spawn(process.execPath, [command, ...args], { cwd, env: { ...process.env, ...env } });
  // A command that refuses its flags never reads its input.
  child.stdin.on('error', () => {}).end(input);
  const outputs = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return { child, ended: outputs.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
}

/** The records of JSON Lines. */
export const recordsOf = (lines: string) => (lines.match(/[^\n]+/g) ?? []).map((line) => JSON.parse(line));
