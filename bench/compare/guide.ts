// `npm run bench:guide -- --data DIR`: runs docs/guides/loop.md as it is written, and times each block of commands.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { printRow, workPath } from './context.js';
import { dataPath } from './inputs.js';

interface Block {
  heading: string;
  commands: string;
}

function blocksOf(page: string): Block[] {
  let heading = '';
  return Array.from(page.matchAll(/^## (.+)$|^```sh\n([^]*?)^```/gm)).flatMap(([, title, commands]) => {
    heading = title ?? heading;
    return commands ? { heading, commands } : [];
  });
}

// The folder keeps what is done, so a run that was stopped goes on. Remove it to start again.
const folder = workPath('guide');
const timesPath = join(folder, 'seconds.json');
mkdirSync(folder, { recursive: true });
cpSync(dataPath('akkadian'), folder, { recursive: true, force: false });
const seconds = (existsSync(timesPath) ? JSON.parse(readFileSync(timesPath, 'utf8')) : {}) as Record<string, number>;

const blocks = blocksOf(readFileSync('docs/guides/loop.md', 'utf8'));
const env = {
  ...process.env,
  KARUM_STORE: join(folder, 'store'),
  NODE: process.execPath,
  KARUM: resolve('bin/karum.js'),
};
const prelude = ['set -e', 'karum() { "$NODE" "$KARUM" "$@"; }'];
for (const { heading, commands } of blocks) {
  if (!(commands in seconds)) {
    console.log(`\n## ${heading}`);
    const start = performance.now();
    const { status } = spawnSync('bash', ['-c', [...prelude, commands].join('\n')], {
      cwd: folder,
      env,
      stdio: 'inherit',
    });
    if (status !== 0) throw new Error(`A command of "${heading}" failed.`);
    seconds[commands] = (performance.now() - start) / 1000;
    writeFileSync(timesPath, JSON.stringify(seconds));
  }
  // Each block has a shell of its own, and a reader's would keep its variables.
  prelude.push(...(commands.match(/^\w+=".*"$/gm) ?? []));
}

const minutesOf = (some: Block[]) => (some.reduce((sum, { commands }) => sum + seconds[commands], 0) / 60).toFixed(1);
printRow(['Step', 'Minutes'], true);
for (const heading of new Set(blocks.map((block) => block.heading)))
  printRow([heading, minutesOf(blocks.filter((block) => block.heading === heading))]);
printRow(['All', minutesOf(blocks)]);
