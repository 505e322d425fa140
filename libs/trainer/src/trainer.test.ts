import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openCheckpoint } from '#checkpoint';
import { writeSeededCheckpoint } from '../../../bench/seeded-checkpoint.js';
import { scratchFolder, tinyCheckpoint } from '../../../test/support/checkpoints.js';
import { rateAt } from './step/schedule.js';
import { Trainer } from './trainer.js';

const recorded = JSON.parse(readFileSync(new URL('../../../test/fixtures/training.json', import.meta.url), 'utf8'));
const batchAt = (step) => recorded.batches[step % 4].map(([source, target]) => ({ source, target }));
const lora = { rank: 4, parts: ['q', 'v', 'out'] };
const wave = (i) => Math.cos(i * 0.37 + 1);
const sum = (values, term) => values.reduce((total, value, i) => total + term(value, i), 0);
const fingerprint = (values) => [Math.sqrt(sum(values, (x) => x * x)), sum(values, (x, i) => x * wave(i))];

async function open(name, options = {}) {
  const trainer = await Trainer.open(openCheckpoint(options.folder ?? tinyCheckpoint(name)), {
    ...recorded.options,
    dropout: 0,
    seed: 0,
    threads: 2,
    scratch: scratchFolder(),
    ...options,
  });
  onTestFinished(() => trainer.close());
  if (options.lora)
    for (const { values } of trainer.parameters.values()) values.forEach((_, i) => (values[i] = 0.1 * wave(i)));
  return trainer;
}

/** The names of the tensors whose fingerprints differ by more than a share of their norms. */
const differing = (tensors, valuesOf, at, share) =>
  Object.entries(tensors)
    .filter(([name, expected]) =>
      fingerprint(valuesOf(name)).some((x, i) => !(Math.abs(x - expected[at + i]) <= share * expected[at] + 1e-7)),
    )
    .map(([name]) => name);

describe.each(Object.keys(recorded.runs))('%s', (name) => {
  it.each(Object.keys(recorded.runs[name]))(
    "has PyTorch's gradients, and its weights after twenty steps: %s",
    async (way) => {
      const { losses, tensors } = recorded.runs[name][way];
      const trainer = await open(name, { lora: { lora, frozen: 'float32' }, muon: { optimiser: 'muon' } }[way]);
      const { parameters } = trainer;
      expect([...parameters.keys()].sort()).toEqual(Object.keys(tensors).sort());
      const { tokens } = await trainer.differentiate(batchAt(0), 0);
      expect(differing(tensors, (name) => parameters.get(name).gradients[0].map((x) => x / tokens), 0, 1e-3)).toEqual(
        [],
      );
      for (const [step, loss] of losses.entries()) {
        const rate = rateAt({ ...recorded.options, schedule: 'linear' }, step);
        expect(await trainer.step(batchAt(step), step, rate)).toBeCloseTo(loss, 2);
      }
      expect(differing(tensors, (name) => parameters.get(name).values, 2, 5e-3)).toEqual([]);
    },
  );
});

const flat = (trainer, part) => [...trainer.parameters.values()].flatMap((parameter) => [...part(parameter)]);
const gradientOf = (trainer) => flat(trainer, ({ gradients }) => gradients[0]);

it.each(['flan', 'marian'])('gets nearly the same gradient of %s through frozen weights in int8', async (name) => {
  const [exact, quantised] = [await open(name, { lora, frozen: 'float32' }), await open(name, { lora })];
  for (const trainer of [exact, quantised]) await trainer.differentiate(batchAt(0), 0);
  const [a, b] = [exact, quantised].map(gradientOf);
  expect(a).not.toEqual(b);
  expect(sum(a, (x, i) => x * b[i]) / fingerprint(a)[0] / fingerprint(b)[0]).toBeGreaterThan(0.9);
});

it('has the gradient of the loss that dropout leaves', async () => {
  const trainer = await open('flan', { dropout: 0.2 });
  const { loss, tokens, norm } = await trainer.differentiate(batchAt(0), 0);
  expect((await trainer.differentiate(batchAt(0), 1)).loss).not.toBe(loss);
  await trainer.differentiate(batchAt(0), 0);
  const distance = 1e-3;
  for (const { values, gradients } of trainer.parameters.values())
    values.forEach((_, i) => (values[i] -= (distance * gradients[0][i]) / tokens / norm));
  const fall = loss - (await trainer.differentiate(batchAt(0), 0)).loss;
  expect(fall / distance / norm).toBeCloseTo(1, 1);
});

it.each(['adamw', 'muon'])('gives the same weights with any number of threads: %s', async (optimiser) => {
  // Wide enough for its products to be shared among threads.
  const folder = scratchFolder();
  const config = { d_model: 256, d_ff: 320, d_kv: 64, num_heads: 4, num_layers: 1, num_decoder_layers: 1 };
  writeSeededCheckpoint(folder, { config, seed: 'wide' });
  const weights = [];
  for (const threads of [1, 2, 5, 6, 16]) {
    const trainer = await open('wide', { folder, dropout: 0.1, optimiser, threads });
    const batch = Array.from({ length: 12 }, (_, i) => batchAt(i)).flat();
    for (let step = 0; step < 3; step++) await trainer.step(batch, step, 0.01);
    weights.push(Buffer.from(Float32Array.from(flat(trainer, ({ values }) => values)).buffer).toString('base64'));
  }
  expect(new Set(weights).size).toBe(1);
});

it('leaves the weights as they are when the loss is not finite', async () => {
  const trainer = await open('t5');
  trainer.parameters.get('encoder.final_layer_norm.weight').values[0] = Infinity;
  const before = flat(trainer, ({ values }) => values);
  expect(await trainer.step(batchAt(0), 0, 0.01)).toBeNaN();
  expect(flat(trainer, ({ values }) => values)).toEqual(before);
});

it.each([
  ['linear', [0, 0.5, 1, 0.5]],
  ['cosine', [0, 0.5, 1, 0.5]],
  ['constant', [0, 0.5, 1, 1]],
  ['inverse-sqrt', [0, 0.5, 1, 0.5]],
])('warms up, and then follows the schedule %s', (schedule, rates) => {
  const got = [0, 1, 2, 8].map((step) => rateAt({ schedule, learningRate: 1, warmup: 2, steps: 14 }, step));
  expect(got).toEqual(rates.map((rate) => expect.closeTo(rate, 9)));
});
