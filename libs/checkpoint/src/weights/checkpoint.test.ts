import { closeSync, openSync, renameSync, rmSync, statSync, truncateSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '#errors';
import { editJson, editTensors } from '../../../../test/support/checkpoint-edits.js';
import { scratchFolder, tinyCheckpoint } from '../../../../test/support/checkpoints.js';
import { openCheckpoint } from './checkpoint.js';
import { readConfig } from '../families/config.js';
import { openSafetensors } from './safetensors.js';

const weights = (folder) => join(folder, 'model.safetensors');
const configure = (changes) => (folder) => editJson(join(folder, 'config.json'), changes);

describe('the configuration', () => {
  it.each([
    [{ model_type: 't5' }, { dFf: 2048, decoderLayers: 6, activation: 'relu', gated: false, scaleOutput: true }],
    [{ model_type: 't5', num_layers: 3, num_decoder_layers: null }, { decoderLayers: 3 }],
    [
      { model_type: 't5', feed_forward_proj: 'gated-gelu' },
      { activation: 'gelu-tanh', gated: true },
    ],
    [{ model_type: 't5', feed_forward_proj: 'gated-gelu', dense_act_fn: 'gelu' }, { activation: 'gelu' }],
    [{ model_type: 't5', tie_word_embeddings: false }, { scaleOutput: false }],
    [{ model_type: 't5', tie_word_embeddings: true, scale_decoder_outputs: false }, { scaleOutput: false }],
    [
      { model_type: 'mt5', tie_word_embeddings: true, transformers_version: '5.0.0' },
      { vocabSize: 250_112, gated: true, scaleOutput: false },
    ],
    [
      { model_type: 'umt5', eos_token_id: [1] },
      { positions: { inEveryLayer: true }, endToken: 1 },
    ],
    [{ model_type: 'mt5' }, { scaleOutput: false }],
    [{ model_type: 'mt5', tie_word_embeddings: true, transformers_version: '4.56.2' }, { scaleOutput: true }],
    [{ model_type: 'umt5', transformers_version: '4.56.2' }, { scaleOutput: true }],
    [{ model_type: 'umt5', tie_word_embeddings: false }, { scaleOutput: false }],
    [{ model_type: 'umt5', tie_word_embeddings: true, transformers_version: '5.3.0' }, { scaleOutput: true }],
    [{ model_type: 'umt5', tie_word_embeddings: true, scale_decoder_outputs: false }, { scaleOutput: false }],
  ])('reads %j', (saved, expected) => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'config.json'), `\uFEFF${JSON.stringify(saved)}`);
    expect(readConfig(folder).spec).toMatchObject(expected);
  });
});

describe('a safetensors file', () => {
  function tensorOf(dtype, values, start = 0) {
    const path = join(scratchFolder(), 'x.safetensors');
    const entry = { dtype, shape: [values.length], data_offsets: [start, start + values.byteLength] };
    const header = JSON.stringify({ x: entry });
    const file = openSync(path, 'w');
    writeSync(file, BigUint64Array.of(BigInt(header.length)));
    writeSync(file, header);
    writeSync(file, values, 0, values.byteLength, 8 + header.length + start);
    closeSync(file);
    return openSafetensors(path).tensors.get('x');
  }

  it.each([
    ['F16', [0x3c00, 0xc100, 0x7bff, 0x0001, 0x8000, 0xfc00, 0x7e00], [1, -2.5, 65_504, 2 ** -24, -0, -Infinity, NaN]],
    ['BF16', [0x3f80, 0xc020, 0x7f80], [1, -2.5, Infinity]],
  ])('widens %s exactly', (dtype, bits, values) => {
    expect([...tensorOf(dtype, Uint16Array.from(bits)).read()]).toEqual(values);
  });

  it('reads a tensor that takes several reads', () => {
    const bits = new Uint16Array(300_000).map((_, i) => i % 30_011);
    const read = new Uint32Array(tensorOf('BF16', bits).read([7, bits.length]).buffer);
    expect(read.every((value, i) => value === bits[i + 7] << 16)).toBe(true);
  });

  it('reads past 4 GB', () => {
    expect([...tensorOf('F32', Float32Array.of(1.5, 2), 5e9).read()]).toEqual([1.5, 2]);
  });

  it('refuses quantised weights', () => {
    expect(() => tensorOf('I8', Int8Array.of(1))).toThrow(/stored as I8/);
  });
});

it.each(['sharded', 'float16', 'bfloat16'])('reads any rows of a %s checkpoint as the whole has them', async (name) => {
  const checkpoint = openCheckpoint(tinyCheckpoint(name));
  const whole = checkpoint.read('lm_head.weight');
  await fc.assert(
    fc.property(fc.nat(384), fc.nat(384), (a, b) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      expect(checkpoint.read('lm_head.weight', [from, to])).toEqual(whole.slice(from * 32, to * 32));
    }),
    { numRuns: 20 },
  );
  checkpoint.close();
});

it.each(['encoder.embed_tokens', 'decoder.embed_tokens', 'lm_head'])('finds a tied embedding kept as %s', (alias) => {
  const folder = tinyCheckpoint('t5');
  const expected = openCheckpoint(folder).read('shared.weight');
  editTensors(weights(folder), (tensor) => ({ ...tensor, name: tensor.name.replace('shared', alias) }));
  const checkpoint = openCheckpoint(folder);
  expect(checkpoint.read('shared.weight')).toEqual(expected);
  expect(checkpoint.has('lm_head.weight')).toBe(false);
});

const without = (start) => (folder) => editTensors(weights(folder), (t) => (t.name.startsWith(start) ? [] : t));
const renamed = (name) => (folder) => renameSync(weights(folder), join(folder, name));

it.each([
  ['safetensors under the name of a pickle', renamed('pytorch_model.bin'), /not a PyTorch checkpoint/],
  ['no weights', (folder) => rmSync(weights(folder)), /neither model.safetensors/],
  ['an adapter', renamed('adapter_config.json'), /--adapter/],
  ['no configuration', (folder) => rmSync(join(folder, 'config.json')), /no config.json/],
  ['a truncated file', (folder) => truncateSync(weights(folder), statSync(weights(folder)).size - 1), /cut short/],
  ['an empty file', (folder) => truncateSync(weights(folder), 0), /cut short/],
  ['a web page', (folder) => writeFileSync(weights(folder), '<!doctype html>'), /not a safetensors file/],
  ['a pointer', (folder) => writeFileSync(weights(folder), 'version https://git-lfs.github.com/spec/v1'), /lfs pull/],
  ['an encoder alone', without('decoder.'), /only an encoder/],
  ['an untied model with no output layer', without('lm_head.'), /lacks the tensor lm_head.weight/],
  ['another architecture', configure({ model_type: 'whisper' }), /model_type is whisper/],
  ['another activation', configure({ dense_act_fn: 'mish' }), /mish is not supported/],
  ['a wrong shape', configure({ vocab_size: 400 }), /shared.weight is 384 x 32, but config.json calls for 400 x 32/],
  ['too few layers in the configuration', configure({ num_layers: 2 }), /encoder.block.2.*leaves out/],
])('says what is wrong with %s', (_, spoil, message) => {
  const folder = tinyCheckpoint('byt5');
  spoil(folder);
  expect(() => openCheckpoint(folder)).toThrow(message);
  expect(() => openCheckpoint(folder)).toThrow(InputError);
});

it('names a missing shard', () => {
  const folder = tinyCheckpoint('sharded');
  rmSync(join(folder, 'model-00002-of-00003.safetensors'));
  expect(() => openCheckpoint(folder)).toThrow(/lacks model-00002-of-00003/);
});
