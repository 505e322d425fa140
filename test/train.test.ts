import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadTokenizer, openCheckpoint } from '#checkpoint';
import { train, translate } from '#karum';
import { scratchFolder, tinyCheckpoint } from './support/checkpoints.js';
import { fileOf } from './support/jobs.js';
import { pairsFile } from './support/pairs.js';

const pairs = pairsFile();
const model = tinyCheckpoint('byt5');
const places = () => ({ output: join(scratchFolder(), 'model'), store: scratchFolder(), device: 'cpu' });
const quick = { model, prefix: '', batchSize: 16, steps: 12, learningRate: 0.01, validation: 'none' };
const weightsOf = (folder) => readFileSync(join(folder, 'model.safetensors'));
const lossesOf = ({ curve }) => curve.flatMap(({ loss }) => loss ?? []);

async function trained(what, options) {
  const where = places();
  return { ...(await train(what, { ...where, ...options })), ...where };
}

async function translationsBy(folder) {
  const { rows } = await translate(['tin oil'], { model: folder, recipe: 'greedy', store: scratchFolder() });
  return (await rows().next()).value.translation;
}

it('trains a new model that translates with no more than its folder, and keeps its best checkpoint', async () => {
  const config = { d_model: 32, d_kv: 8, d_ff: 64, num_heads: 4, num_layers: 1 };
  const options = {
    new: config,
    prefix: 'say: ',
    epochs: 50,
    batchSize: 16,
    learningRate: 0.02,
    dropout: 0,
    validation: 0.1,
  };
  const { output, result, curve, data } = await trained(pairs, options);
  expect(data[0][0]).toMatchObject({ used: 56, heldOut: 8 });
  expect(result.score).toBe(Math.max(...curve.map(({ score }) => score ?? 0)));
  expect(await translationsBy(output)).toBe('TIN sent');
  expect(readdirSync(output)).toEqual(
    expect.arrayContaining(['README.md', 'config.json', 'curves.json', 'curves.svg', 'karum.json']),
  );
  expect(readFileSync(join(output, 'README.md'), 'utf8')).not.toContain(dirname(pairs));
});

it('takes a folder of sets in three stages for a given model, and in one for a new one', async () => {
  const folder = scratchFolder();
  for (const stage of [1, 2, 3])
    writeFileSync(join(folder, `stage${stage}.jsonl`), '{"source": "tin", "translation": "TIN sent"}\n');
  const filesOf = ({ data }) => data.map((stage) => stage.map(({ name }) => basename(name, '.jsonl')).join());
  expect(filesOf(await trained(folder, { model, prefix: '' }))).toEqual(['stage1', 'stage2', 'stage3']);
  const made = await trained(folder, { new: 'tiny', preset: 'akkadian' });
  expect(filesOf(made)).toEqual(['stage1,stage2,stage3']);
  expect(JSON.parse(readFileSync(join(made.output, 'karum.json'), 'utf8'))).toMatchObject({ prefix: '' });
});

it('ends with the same weights when it is stopped at random steps, and resumed with other threads', async () => {
  const whole = await trained(pairs, quick);
  expect(lossesOf(whole).at(-1)).toBeLessThan(lossesOf(whole)[0]);
  const where = places();
  const stops = await fc.sample(fc.integer({ min: 1, max: 11 }), { numRuns: 3 });
  for (const [i, stopAt] of stops.sort((a, b) => a - b).entries()) {
    const stop = new AbortController();
    const onStep = ({ done }) => done >= stopAt && stop.abort();
    await expect(train(pairs, { ...quick, ...where, threads: i + 1, signal: stop.signal, onStep })).rejects.toThrow(
      /abort/i,
    );
  }
  await train(pairs, { ...quick, ...where, threads: 4 });
  expect(weightsOf(where.output).equals(weightsOf(whole.output))).toBe(true);
});

it.each([
  ['byt5', { prefix: '' }],
  ['nllb', { from: 'en', to: 'de' }],
])('writes an adapter of %s that changes only the matrices it names', async (name, asked) => {
  const base = tinyCheckpoint(name);
  const { output, result } = await trained(pairs, {
    ...quick,
    prefix: undefined,
    ...asked,
    model: base,
    lora: true,
    steps: 4,
  });
  expect(result.isAdapter).toBe(true);
  const [before, after] = [openCheckpoint(base), openCheckpoint(base, output)];
  const isChanged = (part) => {
    const tensor = `${before.layerModule('decoder', 0, 'cross', part)}.weight`;
    return before.read(tensor).join() !== after.read(tensor).join();
  };
  expect(['q', 'k', 'v', 'o'].filter(isChanged)).toEqual(['q', 'v']);
  expect(await translationsBy(output)).toEqual(expect.any(String));
});

it('runs a plan: masked spans, then a weighted mixture, then LoRA, on learnt subwords', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'text.txt'), 'we sent the silver and the tin\nthe wool is in the house\n'.repeat(8));
  const mixture = [pairs, { file: pairs, prefix: 'again: ', weight: 0.5 }];
  const stages = [
    { files: [{ file: 'text.txt', task: 'spans' }] },
    { files: mixture, epochs: 1 },
    { files: [pairs], lora: true },
  ];
  const config = { d_model: 32, d_kv: 8, d_ff: 64, num_heads: 4, num_layers: 1 };
  writeFileSync(
    join(folder, 'plan.json'),
    JSON.stringify({ new: config, vocabulary: 400, steps: 2, batchSize: 16, validation: 'none', stages }),
  );
  const { output, steps, result } = await trained({ plan: join(folder, 'plan.json') });
  expect([steps.total, result.isAdapter]).toEqual([2 + 6 + 2, false]);
  const tokenizer = await loadTokenizer(output);
  expect(tokenizer.encode('silver')).toHaveLength(2);
  expect(tokenizer.decode(tokenizer.encode('Šà 牆'))).toBe('Šà 牆');
});

it('runs the three stages of a folder of sets, and validates on its own pairs', async () => {
  const sets = scratchFolder();
  const lines = (...sources) =>
    sources.map((source) => `${JSON.stringify({ tablet: source, source, translation: 'sent' })}\n`).join('');
  for (const stage of [1, 2, 3]) writeFileSync(join(sets, `stage${stage}.jsonl`), lines('tin', 'oil', 'salt'));
  writeFileSync(join(sets, 'validation.jsonl'), lines('salt'));
  const { data, validationPairs, output } = await trained(sets, { model, prefix: '', steps: 1 });
  expect([data.map(([{ used }]) => used), validationPairs]).toEqual([[2, 2, 2], 1]);
  expect(readFileSync(join(output, 'README.md'), 'utf8')).toMatch(/\| 2 \| All .*\n\| 3 \| LoRA/);
});

it('counts the pairs that it leaves out', async () => {
  const rows = ['tin,sent', `${'tin '.repeat(900)},sent`, 'oil,', 'salt,Öl', 'Öl,sent'];
  const { data } = await trained(fileOf('odd.csv', `source,translation\n${rows.join('\n')}\n`), {
    ...quick,
    model: tinyCheckpoint('mt5'),
    steps: 1,
  });
  expect(data[0][0]).toMatchObject({ used: 2, tooLong: 1, empty: 1, unwritable: 1, partlyUnreadable: 1 });
});

it('gives a trained checkpoint even if the given model scores higher, as one that knows the validation pairs does', async () => {
  const learning = { prefix: '', batchSize: 16, dropout: 0, validation: 'none' };
  const config = { d_model: 32, d_kv: 8, d_ff: 64, num_heads: 4, num_layers: 1 };
  const longer = fileOf(
    'long.csv',
    `source,translation\n${Array.from({ length: 16 }, (_, i) => `tin ${i},we sent the tin today`).join('\n')}\n`,
  );
  const base = await trained(longer, { ...learning, new: config, steps: 60, learningRate: 0.02 });
  const { result, curve } = await trained(pairs, {
    ...learning,
    model: base.output,
    steps: 12,
    learningRate: 0.1,
    validation: longer,
  });
  expect(result.step).toBeGreaterThan(0);
  expect(curve[0]).toMatchObject({ step: 0, score: expect.closeTo(100) });
});

it('stops at a loss that is not finite, and keeps finite weights', async () => {
  const base = tinyCheckpoint('byt5');
  const file = join(base, 'model.safetensors');
  const bytes = readFileSync(file);
  // The file ends with the output layer, whose products now overflow.
  for (let at = bytes.length - 128; at < bytes.length; at += 4) bytes.writeFloatLE(3e38, at);
  writeFileSync(file, bytes);
  const { result, output } = await trained(pairs, { ...quick, model: base });
  expect(result).toMatchObject({ ended: 'loss not finite', step: 0 });
  expect(openCheckpoint(output).read('shared.weight')).toEqual(openCheckpoint(base).read('shared.weight'));
});

describe('refuses', () => {
  it.each([
    [{ output: model }, /is not empty/],
    [{ new: 'tiny' }, /either --model or --new/],
    [{ model: undefined, new: 'tiny', lora: true }, /nothing to adapt/],
    [{ loraModules: 'q,w' }, /no module "w"/],
    [{ epochs: 2 }, /epochs or steps, not both/],
    [{ prefix: undefined }, /prompt/],
    [{ targetColumn: 'german' }, /german/],
  ])('%j', async (options, message) => {
    const where = places();
    await expect(train(pairs, { ...quick, ...where, ...options })).rejects.toThrow(message);
    expect(existsSync(where.output)).toBe(false);
  });

  it('a folder that is not one of sets', async () => {
    const folder = join(scratchFolder(), 'sets');
    mkdirSync(folder);
    await expect(trained(folder, quick)).rejects.toThrow(/label stages/);
  });
});
