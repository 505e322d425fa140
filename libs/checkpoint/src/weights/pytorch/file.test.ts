import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { scratchFolder, tinyCheckpoint } from '../../../../../test/support/checkpoints.js';
import { expectRecordedLogProbs } from '../../../../../test/support/parity.js';
import { recordedPickle, savedAsPickles } from '../../../../../test/support/pickles.js';
import { recordedModel } from '../../../../../test/support/recorded-models.js';
import { pinModel } from '../../catalog/pin.js';
import { openCheckpoint } from '../checkpoint.js';
import { openPytorchFile } from './file.js';

function open(bytes) {
  const path = join(scratchFolder(), 'pytorch_model.bin');
  writeFileSync(path, bytes);
  return openPytorchFile(path).tensors;
}

describe.each(['zipped', 'protocol-4', 'older'])('a %s file that PyTorch saved', (format) => {
  const all = [...Array(24).keys()];

  it('gives each view its values', () => {
    const tensors = open(recordedPickle(format));
    const read = (name, rows) => [...tensors.get(name).read(rows)];
    for (const name of ['whole', 'half', 'brain']) expect(read(name)).toEqual(all);
    expect(read('rows')).toEqual(all.slice(6, 18));
    expect(read('turned', [1, 3])).toEqual([1, 7, 13, 19, 2, 8, 14, 20]);
    expect(read('strided')).toEqual([1, 3, 5, 13, 15, 17]);
    expect(read('parameter')).toEqual(all.map((value) => value + 1));
    expect(tensors.get('tied')).toBe(tensors.get('whole'));
    expect(() => read('ids')).toThrow(/stored as I64/);
  });

  it('is refused when cut short', () => {
    const bytes = recordedPickle(format);
    for (const length of [20, 300, bytes.length - 30])
      expect(() => open(bytes.subarray(0, length))).toThrow(/copy it again/);
  });
});

it('refuses a name that does not describe a tensor, and runs nothing', () => {
  const marker = join(scratchFolder(), 'ran');
  const command = `touch ${marker}`;
  const pickle = Buffer.from(`cos\nsystem\nU${String.fromCharCode(command.length)}${command}\x85R.`, 'latin1');
  for (const bytes of [pickle, zipSync({ 'a/data.pkl': pickle }, { level: 0 })])
    expect(() => open(bytes)).toThrow(/names "os.system", which does not describe a tensor/);
  expect(existsSync(marker)).toBe(false);
});

it.each([
  ['byt5', 1],
  ['marian', 3],
])("%s in %i file(s) gives Transformers' log-probabilities", async (name, shards) => {
  const id = savedAsPickles(tinyCheckpoint(name), shards);
  await expectRecordedLogProbs(await pinModel({ name, id }), recordedModel(name).forced.slice(0, 1));
});

it('is passed over for safetensors', () => {
  const folder = tinyCheckpoint();
  writeFileSync(join(folder, 'pytorch_model.bin'), 'not read');
  expect(openCheckpoint(folder).shape('shared.weight')).toEqual([384, 32]);
});
