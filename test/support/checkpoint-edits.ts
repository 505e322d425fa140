import { readFileSync, writeFileSync } from 'node:fs';
import type { LazyTensor } from '#checkpoint';
import { writeSafetensors } from '../../bench/safetensors-writer.js';
import { openSafetensors } from '../../libs/checkpoint/src/weights/safetensors.js';

/** Sets keys of a JSON file; `undefined` removes one. */
export function editJson(path: string, changes: object): void {
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...changes }));
}

/** Writes a safetensors file again, with whatever `edit` makes of each tensor. */
export function editTensors(path: string, edit: (tensor: LazyTensor) => LazyTensor | LazyTensor[]): void {
  const file = openSafetensors(path);
  const tensors = [...file.tensors].flatMap(([name, tensor]) => {
    const values = tensor.read();
    return edit({ name, shape: tensor.shape, values: () => values });
  });
  file.close();
  writeSafetensors(path, tensors);
}
