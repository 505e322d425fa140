import { closeSync, openSync, writeFileSync } from 'node:fs';
import { elementsOf } from '#checkpoint';
import { narrow } from '#network';

export type StoredType = 'F32' | 'F16' | 'BF16';

export interface LazyTensor {
  name: string;
  shape: number[];
  values(): Float32Array;
}

/** Holds one tensor in memory at a time. */
export function writeSafetensors(path: string, tensors: LazyTensor[], dtype: StoredType = 'F32'): void {
  const entries: Record<string, unknown> = { __metadata__: { format: 'pt' } };
  let end = 0;
  for (const { name, shape } of tensors) {
    entries[name] = { dtype, shape, data_offsets: [end, (end += elementsOf(shape) * (dtype === 'F32' ? 4 : 2))] };
  }
  const json = JSON.stringify(entries);
  const header = json.padEnd(Math.ceil(json.length / 8) * 8);
  const file = openSync(path, 'w');
  try {
    writeFileSync(file, BigUint64Array.of(BigInt(header.length)));
    writeFileSync(file, header);
    for (const tensor of tensors) writeFileSync(file, narrowed(tensor.values(), dtype));
  } finally {
    closeSync(file);
  }
}

function narrowed(values: Float32Array, dtype: StoredType): Float32Array | Uint16Array {
  return dtype === 'F32' ? values : narrow(values, dtype === 'F16' ? 'float16' : 'bfloat16');
}
