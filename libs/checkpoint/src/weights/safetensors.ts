import { z } from 'zod';
import { elementsOf } from './shapes.js';
import { elementTypes, StoredFile, type StoredTensor } from './stored-file.js';

const offset = z.int().min(0);
const entrySchema = z.object({ dtype: z.string(), shape: z.array(offset), data_offsets: z.tuple([offset, offset]) });

/** The format's own limit. */
const maxHeaderBytes = 100_000_000;

/** A safetensors file: 8 bytes of header length, a JSON header, then the tensors' bytes. */
export const openSafetensors = (path: string): StoredFile => new StoredFile(path, index);

function index(file: StoredFile): Map<string, StoredTensor> {
  const headerBytes = Number(file.bytes(0, 8).readBigUInt64LE());
  const entries = headerBytes <= maxHeaderBytes && parseHeader(file.bytes(8, headerBytes));
  if (!entries) throw file.damaged('is not a safetensors file');
  return new Map(
    entries.map(
      ([
        name,
        {
          dtype,
          shape,
          data_offsets: [begin, end],
        },
      ]) => {
        const type = elementTypes.get(dtype);
        if (!type) throw file.unsupported(name, dtype);
        if (end - begin !== elementsOf(shape) * type.bytes) throw file.damaged(`gives ${name} a wrong length`);
        return [name, file.tensor(8 + headerBytes + begin, shape, type)];
      },
    ),
  );
}

function parseHeader(bytes: Buffer) {
  try {
    return Object.entries(z.looseObject({}).parse(JSON.parse(bytes.toString())))
      .filter(([name]) => name !== '__metadata__')
      .map(([name, entry]) => [name, entrySchema.parse(entry)] as const);
  } catch {
    return undefined;
  }
}

export interface LazyTensor {
  name: string;
  shape: number[];
  values(this: void): Float32Array;
}

/** The bytes of a safetensors file, with one tensor in memory at a time. `narrow` turns values into a 16-bit `dtype`. */
export function* encodeSafetensors(
  tensors: LazyTensor[],
  dtype = 'F32',
  narrow?: (values: Float32Array) => Uint16Array,
): Generator<Uint8Array> {
  const entries: Record<string, unknown> = { __metadata__: { format: 'pt' } };
  let end = 0;
  for (const { name, shape } of tensors)
    entries[name] = { dtype, shape, data_offsets: [end, (end += elementsOf(shape) * elementTypes.get(dtype)!.bytes)] };
  const json = JSON.stringify(entries);
  const header = Buffer.from(json.padEnd(Math.ceil(json.length / 8) * 8));
  yield new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer);
  yield header;
  for (const { values } of tensors) {
    const { buffer, byteOffset, byteLength } = narrow?.(values()) ?? values();
    yield new Uint8Array(buffer, byteOffset, byteLength);
  }
}
