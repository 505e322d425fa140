import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, tinyCheckpoint } from './support/checkpoints.js';

const env = { ...process.env, KARUM_MODELS: scratchFolder(), KARUM_CACHE: scratchFolder() };
const models = (...args) => spawnSync(process.execPath, ['bin/karum.js', 'models', ...args], { env, encoding: 'utf8' });

test('adds a model, lists it and converts it', () => {
  const id = tinyCheckpoint();
  expect(models('add', 'mine', id, '--prefix', 'say: ', '--segment-bytes', '90').status).toBe(0);
  expect(models('list').stdout).toMatch(/^mine .* "say: "$/m);
  const listed = JSON.parse(models('list', '--json').stdout);
  expect(listed).toContainEqual({ name: 'mine', id, prefix: 'say: ', segmentBytes: 90 });
  expect(models('pull', 'mine').stdout).toMatch(/^mine .* is ready in int8/);
  expect(readdirSync(join(env.KARUM_CACHE, 'graphs'))).toHaveLength(1);
});

test.each([
  [['pull', './nowhere'], /no folder/],
  [['pull', 'mine', '--precision', 'int3'], /--precision.*int8/],
  [['add', 'other', 'acme/model'], /--prefix/],
])('exits with 2 on %j', (args, message) => {
  expect(models(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
