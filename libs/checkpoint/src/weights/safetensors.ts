import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { z } from 'zod';
import { InputError } from '#errors';
import { refuseLfsPointer } from '../json-file.js';
import { elementsOf } from './shapes.js';
import { type Widen, widenBfloat16, widenFloat16 } from './widen.js';

/** From the first row up to, but without, the second. */
export type Rows = [from: number, to: number];

export interface StoredTensor {
  shape: number[];
  read(rows?: Rows): Float32Array;
}

const offset = z.int().min(0);
const entrySchema = z.object({ dtype: z.string(), shape: z.array(offset), data_offsets: z.tuple([offset, offset]) });
type Entry = z.output<typeof entrySchema>;

const types = new Map<string, { bytes: number; widen?: Widen }>([
  ['F32', { bytes: 4 }],
  ['F16', { bytes: 2, widen: widenFloat16 }],
  ['BF16', { bytes: 2, widen: widenBfloat16 }],
]);

/** The format's own limit. */
const maxHeaderBytes = 100_000_000;

/** Values in one read: they stay in the CPU's cache until widened, and far under a read's limit of 2 GB. */
const chunk = 1 << 17;
const narrow = new Uint16Array(chunk);

/** A safetensors file: 8 bytes of header length, a JSON header, then the tensors' bytes. */
export class TensorFile {
  readonly tensors = new Map<string, StoredTensor>();
  private readonly descriptor: number;

  constructor(private readonly path: string) {
    this.descriptor = openSync(path, 'r');
    try {
      this.index(fstatSync(this.descriptor).size);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private index(size: number): void {
    const start = this.fill(Buffer.alloc(8), 0);
    refuseLfsPointer(start, this.path);
    const headerBytes = Number(start.readBigUInt64LE());
    if (headerBytes > maxHeaderBytes) throw this.damaged('is not a safetensors file');
    for (const [name, entry] of this.parseHeader(this.fill(Buffer.alloc(headerBytes), 8))) {
      const [begin, end] = entry.data_offsets;
      if (8 + headerBytes + end > size) throw this.damaged('is cut short');
      const type = types.get(entry.dtype);
      if (!type) {
        throw new InputError(
          `${this.path}: ${name} is stored as ${entry.dtype}. Use unquantised weights in float32, float16 or bfloat16.`,
        );
      }
      const { shape } = entry;
      if (end - begin !== elementsOf(shape) * type.bytes) throw this.damaged(`gives ${name} a wrong length`);
      const width = elementsOf(shape.slice(1));
      const read = ([from, to]: Rows = [0, shape[0]]) => {
        if (from < 0 || from > to || to > shape[0]) throw new RangeError(`${name} has no rows ${from} to ${to}`);
        return this.readValues(8 + headerBytes + begin + from * width * type.bytes, (to - from) * width, type.widen);
      };
      this.tensors.set(name, { shape, read });
    }
  }

  private parseHeader(bytes: Buffer): [string, Entry][] {
    try {
      return Object.entries(z.looseObject({}).parse(JSON.parse(bytes.toString())))
        .filter(([name]) => name !== '__metadata__')
        .map(([name, entry]) => [name, entrySchema.parse(entry)]);
    } catch {
      throw this.damaged('is not a safetensors file');
    }
  }

  private readValues(position: number, count: number, widen?: Widen): Float32Array {
    const wide = new Uint32Array(count);
    for (let done = 0; done < count; done += chunk) {
      const part = wide.subarray(done, done + chunk);
      if (widen) widen(this.fill(narrow.subarray(0, part.length), position + 2 * done), part);
      else this.fill(part, position + 4 * done);
    }
    return new Float32Array(wide.buffer);
  }

  private fill<View extends NodeJS.ArrayBufferView>(view: View, position: number): View {
    for (let done = 0; done < view.byteLength;) {
      const bytes = readSync(this.descriptor, view, done, view.byteLength - done, position + done);
      if (bytes === 0) throw this.damaged('is cut short');
      done += bytes;
    }
    return view;
  }

  private damaged(fault: string): InputError {
    return new InputError(`${this.path} ${fault}. Download or copy it again.`);
  }
}
