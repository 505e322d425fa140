import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { scratchFolder, tinyCheckpoint } from '../../../../test/support/checkpoints.js';
import { describeModel } from './describe.js';
import { pinModel } from './pin.js';

afterEach(() => vi.unstubAllEnvs());

it("gives a folder's size and languages without its weights", async () => {
  const id = tinyCheckpoint('nllb');
  const { parameters } = await pinModel({ id, name: 'nllb' });
  for (const name of readdirSync(id)) if (name.endsWith('.safetensors')) rmSync(join(id, name));
  expect(await describeModel({ id, to: 'de', parameters: 1 })).toEqual({
    origin: 'folder',
    parameters,
    to: 'de',
    languages: expect.arrayContaining(['eng_Latn', 'deu_Latn']),
  });
});

it("takes a Hugging Face model's size from its manifest until it is in the cache", async () => {
  const cache = scratchFolder();
  vi.stubEnv('HF_HUB_CACHE', cache);
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  const manifest = { id: 'acme/model', parameters: 7 };
  expect(await describeModel(manifest)).toEqual({ origin: 'hub', repository: 'acme/model', parameters: 7 });
  const [root, commit] = [join(cache, 'models--acme--model'), 'a'.repeat(40)];
  for (const folder of ['refs', `snapshots/${commit}`]) mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, 'refs/main'), commit);
  const id = tinyCheckpoint('byt5', join(root, 'snapshots', commit));
  expect((await describeModel(manifest)).parameters).toBe((await pinModel({ id, name: 'own' })).parameters);
});
