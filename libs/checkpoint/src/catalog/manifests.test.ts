import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { presetNames, presets } from '#text';
import { scratchFolder } from '../../../../test/support/checkpoints.js';
import { addManifest, findManifest, findServedManifest, listManifests, listServedManifests } from './manifests.js';

let own;
const write = (name, manifest) => writeFileSync(join(own, `${name}.json`), JSON.stringify(manifest));

beforeEach(() => void vi.stubEnv('KARUM_MODELS', (own = scratchFolder())));
afterEach(() => void vi.unstubAllEnvs());

it('bundles manifests that each have a prompt or a licence', () => {
  expect(findManifest('t5-small-en-de').id).toBe('google-t5/t5-small');
  for (const { preset, prefix, licence } of listManifests()) {
    expect(presetNames).toContain(preset);
    expect(licence ?? prefix ?? presets[preset].prefix).toMatch(/: $|-\d\.0$/);
  }
});

it("prefers the user's manifest, and reads its folders from where it lies", () => {
  mkdirSync(join(own, 'weights'));
  write('t5-small-en-de', { id: 'weights', adapter: './later' });
  expect(findManifest('t5-small-en-de')).toMatchObject({ id: join(own, 'weights'), adapter: join(own, 'later') });
});

it.each([
  ['acme/model', 'acme/model'],
  ['s3://bucket/model', 's3://bucket/model'],
  ['./models', join(process.cwd(), 'models')],
])('makes a bare manifest for %s', (name, id) => {
  expect(findManifest(name)).toEqual({ name, id });
});

it.each([
  ['./nowhere', /no folder/],
  ['package.json', /is a file/],
  ['misspelt', /misspelt.json.*prefx/],
])('says what is wrong with %s', (name, message) => {
  write('misspelt', { id: 'acme/model', prefx: '' });
  expect(() => findManifest(name)).toThrow(message);
});

it("serves only the operator's manifests", () => {
  write('ours', { id: 'acme/model' });
  expect(listServedManifests()).toEqual([findServedManifest('ours')]);
  for (const name of ['t5-small-en-de', 'acme/model', './ours', own, 's3://bucket/model']) {
    expect(() => findServedManifest(name)).toThrow(/Choose from: ours\./);
  }
});

it('adds a manifest, and never overwrites one', async () => {
  await addManifest({ name: 'mine', id: './models', prefix: '' });
  expect(findManifest('mine')).toEqual({ name: 'mine', id: join(process.cwd(), 'models'), prefix: '' });
  await expect(addManifest({ name: 'mine', id: 'acme/other', prefix: '' })).rejects.toThrow(/exists already/);
});

it.each([
  [{ name: 'a/b', prefix: '' }, /name is a letter/],
  [{ name: 'a' }, /--prefix/],
  [{ name: 'a', preset: 'klingon' }, /preset.*akkadian/],
  [{ name: 'a', prefix: '', segmentBytes: NaN }, /segmentBytes/],
])('refuses to add %j', async (fields, message) => {
  await expect(addManifest({ id: 'acme/model', ...fields })).rejects.toThrow(message);
});
