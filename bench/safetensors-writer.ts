import { closeSync, openSync, writeFileSync } from 'node:fs';
import { elementsOf } from '#model';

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

/** Rounds towards zero, which is as good as any rounding for random weights. */
function narrowed(values: Float32Array, dtype: StoredType): Float32Array | Uint16Array {
  if (dtype === 'F32') return values;
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const narrow = new Uint16Array(bits.length);
  if (dtype === 'BF16') for (let i = 0; i < bits.length; i++) narrow[i] = bits[i] >>> 16;
  else for (let i = 0; i < bits.length; i++) narrow[i] = float16Of(bits[i]);
  return narrow;
}

function float16Of(bits: number): number {
  const sign = (bits >>> 16) & 0x8000;
  const exponent = ((bits >>> 23) & 255) - 112;
  return exponent <= 0 ? sign : sign | (exponent << 10) | ((bits >>> 13) & 1023);
}
