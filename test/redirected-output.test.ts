import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from './support/checkpoints.js';

test('-o /dev/stdout keeps what the redirected file already holds', () => {
  const [input, log] = ['in.txt', 'log.txt'].map((name) => join(scratchFolder(), name));
  writeFileSync(input, 'after\n');
  writeFileSync(log, 'before\n');
  const appending = openSync(log, 'a');
  const args = ['bin/karum.js', 'normalize', input, '--preset', 'plain', '-o', '/dev/stdout'];
  execFileSync(process.execPath, args, { stdio: ['ignore', appending, 'inherit'] });
  closeSync(appending);
  expect(readFileSync(log, 'utf8')).toBe('before\nafter\n');
});
