// The tarball of the present build, installed in an empty folder with the README's flags.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { scratchFolder, tinyCheckpoint } from '../support/checkpoints.js';
import { freePort } from '../support/servers.js';

const root = fileURLToPath(new URL('../../', import.meta.url));
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const project = scratchFolder();
const installed = join(project, 'node_modules', 'karum');
const karum = join(project, 'node_modules', '.bin', 'karum');

// `npm test` names this checkout in its variables, and the npm below must not take it for its project.
const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_config_local_prefix|KARUM_)/.test(name));
const own = { KARUM_STORE: scratchFolder(), KARUM_CACHE: scratchFolder(), XDG_CONFIG_HOME: scratchFolder() };
const env = { ...Object.fromEntries(inherited), ...own };

async function run(command, args, cwd = project) {
  const running = promisify(execFile)(command, args, { cwd, env });
  return (await running.catch((error) => Promise.reject(new Error(error.message + error.stdout)))).stdout;
}

/** From a copy with no scripts, since npm 10 runs `prepare` whatever it is told, and other tests are using the build. */
async function pack() {
  const copy = scratchFolder();
  for (const name of readdirSync(root).filter((name) => !['node_modules', '.git'].includes(name))) {
    cpSync(join(root, name), join(copy, name), { recursive: true });
  }
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  await run('npm', ['pack', '--pack-destination', project], copy);
  return `./karum-${manifest.version}.tgz`;
}

describe('the installed package', () => {
  let server, url;

  beforeAll(async () => {
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
    const types = `@types/node@${manifest.devDependencies['@types/node']}`;
    await run('npm', ['install', '--ignore-scripts', '--prefer-offline', '--no-audit', await pack(), types]);
    await run(karum, ['models', 'add', 'tiny', tinyCheckpoint(), '--prefix', '']);
    const port = await freePort();
    url = `http://127.0.0.1:${port}`;
    server = spawn(karum, ['serve', '--port', `${port}`, '--device', 'cpu'], { cwd: project, env, stdio: 'ignore' });
    await vi.waitFor(() => fetch(`${url}/healthz`), { timeout: 60_000 });
  });
  afterAll(async () => {
    if (server?.kill()) await once(server, 'exit');
  });

  it('has the manifests, and no tests, benchmarks or sources', async () => {
    const files = readdirSync(installed, { recursive: true }).filter((name) => !name.startsWith('node_modules'));
    expect(files).toContain(join('k8s', 'overlays', 'production', 'kustomization.yaml'));
    expect(files.filter((name) => /(^|\/)(test|bench)(\/|$)|\.test\.|(?<!\.d)\.tsx?$/.test(name))).toEqual([]);
    expect(await run(karum, ['models', 'list'])).toContain('t5-small-en-de');
  });

  it('translates a file', async () => {
    writeFileSync(join(project, 'in.csv'), 'id,text\n007,The wall fell.\n');
    await run(karum, ['translate', 'in.csv', '--model', 'tiny', '--recipe', 'beam', '-o', 'out.jsonl']);
    const row = JSON.parse(readFileSync(join(project, 'out.jsonl'), 'utf8'));
    expect(row).toMatchObject({ id: '007', translation: expect.stringMatching(/./) });
  });

  it('serves the page and its script', async () => {
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
    const { status, headers } = await fetch(new URL(script, url));
    expect([status, headers.get('content-type')]).toEqual([200, expect.stringContaining('javascript')]);
  });

  it('is a library that a strict TypeScript project can check and run', async () => {
    copyFileSync(join(root, 'test', 'package', 'consumer.ts'), join(project, 'consumer.ts'));
    const flags = ['--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node'];
    await run(join(root, 'node_modules', '.bin', 'tsc'), [...flags, 'consumer.ts']);
    expect(JSON.parse(await run(process.execPath, ['consumer.js', 'tiny', url]))).toEqual({
      rows: 2,
      translations: [expect.stringMatching(/./), expect.stringMatching(/./)],
      served: 'done',
      winner: 'the wall fell',
      chrf: 100,
      refused: true,
    });
  });
});
