import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { openSafetensors } from '../../libs/checkpoint/src/weights/safetensors.js';

const bytes = (text: string) => Buffer.from(text, 'latin1');
const int = (value: number) => Buffer.concat([bytes('J'), Buffer.from(Int32Array.of(value).buffer)]);
const text = (value: string) => bytes(`U${String.fromCharCode(value.length)}${value}`);
const tuple = (...items: Buffer[]) => Buffer.concat([bytes('('), ...items, bytes('t')]);

/** Replaces a folder's model.safetensors by zipped pickles: one file, or an index and several. */
export function savedAsPickles(folder: string, shards = 1): string {
  const file = openSafetensors(join(folder, 'model.safetensors'));
  const tensors = [...file.tensors];
  const nameOf = (i: number) => (shards === 1 ? 'pytorch_model.bin' : `pytorch_model-${i % shards}.bin`);
  for (let shard = 0; shard < shards; shard++) {
    const entries: Record<string, Uint8Array> = {};
    const items = tensors.flatMap(([name, { shape }], i) => {
      if (i % shards !== shard) return [];
      const values = tensors[i][1].read();
      entries[`archive/data/${i}`] = new Uint8Array(values.buffer);
      const storage = tuple(
        text('storage'),
        bytes('ctorch\nFloatStorage\n'),
        text(`${i}`),
        text('cpu'),
        int(values.length),
      );
      const view = tuple(
        storage,
        bytes('Q'),
        int(0),
        tuple(...shape.map(int)),
        tuple(...[...shape.slice(1), 1].map(int)),
      );
      return [text(name), bytes('ctorch._utils\n_rebuild_tensor_v2\n'), view, bytes('R')];
    });
    entries['archive/data.pkl'] = Buffer.concat([bytes('}('), ...items, bytes('u.')]);
    writeFileSync(join(folder, nameOf(shard)), zipSync(entries, { level: 0 }));
  }
  const index = { weight_map: Object.fromEntries(tensors.map(([name], i) => [name, nameOf(i)])) };
  if (shards > 1) writeFileSync(join(folder, 'pytorch_model.bin.index.json'), JSON.stringify(index));
  file.close();
  rmSync(join(folder, 'model.safetensors'));
  return folder;
}

export const recordedPickle = (name: string): Buffer => readFileSync(`test/fixtures/pickles/${name}.bin`);
