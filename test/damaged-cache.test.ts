import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { addManifest, findManifest, pinModel } from '#checkpoint';
import { InputError } from '#errors';
import { randomFor } from '#search';
import { scratchFolder, tinyCheckpoint } from './support/checkpoints.js';
import { generate, withGenerator } from './support/generate.js';
import { startHub } from './support/mock-hub.js';

const root = scratchFolder();
const hub = await startHub();
afterAll(() => hub.close());
const env = { KARUM_CACHE: 'cache', HF_HUB_CACHE: 'hub', KARUM_MODELS: 'manifests' };
for (const [name, folder] of Object.entries(env)) vi.stubEnv(name, join(root, folder));
vi.stubEnv('HF_ENDPOINT', hub.url).stubEnv('HF_HUB_OFFLINE', undefined);
// Every file is then old enough for its hash to be remembered.
vi.useFakeTimers({ now: Date.now() + 3_600_000, toFake: ['Date'] });
hub.publish('acme/tiny', tinyCheckpoint('mt5'));
const manifest = await addManifest({ name: 'mine', id: 'acme/tiny', prefix: '' });

async function translate() {
  const recipe = { searches: [{ type: 'beam', beams: 2 }], maxNewTokens: 6 };
  const model = await pinModel(findManifest('mine'));
  return withGenerator(model, { threads: 1 }, (generator) => generate(generator, ['Send silver.'], recipe));
}
const wanted = await translate();

const damages = {
  removed: (path) => rmSync(path),
  emptied: (path) => writeFileSync(path, ''),
  truncated: (path, bytes, at) => writeFileSync(path, bytes.subarray(0, at)),
  flipped: (path, bytes, at) => writeFileSync(path, bytes.with(at, bytes[at] ^ 0x81)),
};

function damage(path, how) {
  const bytes = readFileSync(path);
  damages[how](path, bytes, Math.floor(randomFor([how, bytes.length])(0, 0) * bytes.length));
}

const kinds = {
  'converted weights': /weights\.bin$/,
  'converted graphs': /\.onnx$/,
  'cache scales': /cache-scales$/,
  "a converted model's hashes": /graphs.*hashes$/,
  'remembered hashes': /cache.hashes./,
  listings: /listings./,
  'downloaded weights': /snapshots.*safetensors$/,
  'a downloaded configuration': /snapshots.*config\.json$/,
  'a downloaded tokenizer': /snapshots.*spiece/,
  blobs: /blobs./,
  "a branch's commit": /refs.main$/,
};

test.each(Object.keys(kinds))('%s: what is removed, emptied, truncated or flipped is made again', async (kind) => {
  for (const how of Object.keys(damages)) {
    const all = readdirSync(root, { recursive: true }).map((name) => join(root, name));
    const paths = all.filter((path) => kinds[kind].test(path) && existsSync(path) && !lstatSync(path).isDirectory());
    expect(paths).not.toEqual([]);
    for (const path of paths) if (readFileSync(path).length > 0) damage(path, how);
    expect(await translate()).toEqual(wanted);
  }
});

test.each(Object.keys(damages))('a manifest that is %s gives an error that names the model', async (how) => {
  const sound = readFileSync(manifest);
  damage(manifest, how);
  const outcome = await translate().catch((error) => error);
  writeFileSync(manifest, sound);
  expect(outcome).toBeInstanceOf(InputError);
  expect(outcome.message).toMatch(/mine|acme/);
});
