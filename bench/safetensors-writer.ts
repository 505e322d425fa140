import { closeSync, openSync, writeFileSync } from 'node:fs';
import { encodeSafetensors, type LazyTensor } from '#checkpoint';
import { narrow } from '#network';

export type StoredType = 'F32' | 'F16' | 'BF16';

export function writeSafetensors(path: string, tensors: LazyTensor[], dtype: StoredType = 'F32'): void {
  const narrowed = (values: Float32Array) => narrow(values, dtype === 'F16' ? 'float16' : 'bfloat16');
  const file = openSync(path, 'w');
  try {
    for (const bytes of encodeSafetensors(tensors, dtype, dtype === 'F32' ? undefined : narrowed))
      writeFileSync(file, bytes);
  } finally {
    closeSync(file);
  }
}
