// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work in a fresh clone.
// It uses Node alone, since it runs before any package is there.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(...args) {
  // Standard output is kept for the command's own results.
  const { status } = spawnSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (changed('node_modules/.package-lock.json') < changed('package-lock.json'))
  npm('ci', '--include=dev', '--ignore-scripts');

const sources = ['apps', 'libs', 'bench'].flatMap((root) =>
  readdirSync(root, { recursive: true }).map((name) => join(root, name)),
);
if ([...sources, 'package-lock.json'].some((path) => changed(path) > changed('dist/.built'))) {
  npm('run', 'build');
  writeFileSync('dist/.built', '');
}
