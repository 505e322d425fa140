import { renameSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { tinyAdapter, tinyAdapterNames } from '../../../../test/support/adapters.js';
import { editJson, editTensors } from '../../../../test/support/checkpoint-edits.js';
import { tinyCheckpoint } from '../../../../test/support/checkpoints.js';
import { readAdapterConfig } from './config.js';
import { openCheckpoint } from '../weights/checkpoint.js';
import { addProduct } from './low-rank.js';

// The merged models' logits are compared with peft's in test/transformers-parity.test.ts.

const weights = (folder) => join(folder, 'adapter_model.safetensors');
const configure = (changes) => (folder) => editJson(join(folder, 'adapter_config.json'), changes);

/** Adds tensors that are filled with one value each. */
const adding = (shape, fills) => (folder) => {
  const extra = Object.entries(fills).map(([name, fill]) => ({
    name: `base_model.model.${name}`,
    shape,
    values: () => new Float32Array(shape[0] * shape[1]).fill(fill),
  }));
  editTensors(weights(folder), (tensor) => [tensor, ...extra.splice(0)]);
};

it('scales rsLoRA by the root of the rank', () => {
  expect(
    readAdapterConfig(tinyAdapter('rslora').adapterFolder).scaleOf('encoder.block.0.layer.0.SelfAttention.q'),
  ).toBe(8);
});

it('adds a product of any size', async () => {
  const size = fc.integer({ min: 1, max: 9 });
  await fc.assert(
    fc.property(size, size, size, (rows, rank, columns) => {
      const ramp = (length) => new Float32Array(length).map((_, i) => ((i * 7) % 11) - 5);
      const [sum, left, right] = [ramp(rows * columns), ramp(rows * rank), ramp(rank * columns)];
      const expected = sum.map((value, i) => {
        const row = left.subarray(Math.floor(i / columns) * rank).subarray(0, rank);
        return row.reduce((total, factor, k) => total + factor * right[k * columns + (i % columns)], value);
      });
      addProduct(sum, left, right, rank);
      expect(sum).toEqual(expected);
    }),
  );
});

it.each(tinyAdapterNames)('merges %s the same in a range of rows as in the whole', (name) => {
  const { folder, adapterFolder } = tinyAdapter(name);
  const checkpoint = openCheckpoint(folder, adapterFolder);
  for (const tensor of ['shared.weight', `${checkpoint.layerModule('decoder', 0, 'cross', 'q')}.weight`]) {
    const [, width] = checkpoint.shape(tensor);
    expect(checkpoint.read(tensor, [3, 10])).toEqual(checkpoint.read(tensor).slice(3 * width, 10 * width));
  }
});

it.each([
  ['IA3', configure({ peft_type: 'IA3' }), /IA3/],
  ['DoRA', configure({ use_dora: true }), /DoRA/],
  ['PiSSA', configure({ init_lora_weights: 'pissa_niter_4' }), /pissa/],
  ...['astra', 'lora_ga', 'yet_to_come'].map((start) => [start, configure({ init_lora_weights: start }), start]),
  ['a wrong rank', configure({ r: 5 }), /is 32 x 4, but must be 32 x 5/],
  ['a pickle', (folder) => renameSync(weights(folder), join(folder, 'adapter_model.bin')), /safe_serialization/],
  ['no tensors', (folder) => editTensors(weights(folder), () => []), /holds no tensors/],
  ['half a pair', (folder) => editTensors(weights(folder), (t) => (t.name.includes('lora_B') ? [] : t)), /missing/],
  ['a tensor that nothing takes', adding([4, 32], { 'pooler.lora_A.weight': 1 }), /no place for.*pooler/],
  [
    'two embeddings',
    adding([384, 32], { 'encoder.embed_tokens.weight': 1, 'decoder.embed_tokens.weight': 2 }),
    /separate embeddings/,
  ],
])('refuses an adapter with %s', (_, spoil, message) => {
  const { folder, adapterFolder } = tinyAdapter('lora');
  spoil(adapterFolder);
  expect(() => openCheckpoint(folder, adapterFolder)).toThrow(message);
});

it('refuses an adapter of another model', () => {
  expect(() => openCheckpoint(tinyCheckpoint('odd-sizes'), tinyAdapter().adapterFolder)).toThrow(/base model/);
});

it('takes the embedding that PEFT saves beside an adapter', () => {
  const { folder, adapterFolder } = tinyAdapter('lora');
  adding([384, 32], { 'shared.weight': 2, 'encoder.embed_tokens.weight': 2 })(adapterFolder);
  expect(new Set(openCheckpoint(folder, adapterFolder).read('shared.weight'))).toEqual(new Set([2]));
});
