import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { InputError } from '#errors';
import { stampOf } from '../integrity/file-hash.js';
import { refuseLfsPointer } from '../json-file.js';
import { elementsOf } from './shapes.js';
import { type Widen, widenBfloat16, widenFloat16 } from './widen.js';

/** From the first row up to, but without, the second. */
export type Rows = [from: number, to: number];

export interface StoredTensor {
  shape: number[];
  read(rows?: Rows): Float32Array;
}

export type ElementType = { bytes: number; widen?: Widen };

export const elementTypes = new Map<string, ElementType>([
  ['F32', { bytes: 4 }],
  ['F16', { bytes: 2, widen: widenFloat16 }],
  ['BF16', { bytes: 2, widen: widenBfloat16 }],
]);

/** Values in one read: they stay in the CPU's cache until widened, and far under a read's limit of 2 GB. */
const chunk = 1 << 17;
const narrow = new Uint16Array(chunk);

/** An open file of weights, which is read a piece at a time. */
export class StoredFile {
  readonly size: number;
  readonly tensors: Map<string, StoredTensor>;
  private readonly descriptor: number;
  private readonly stamp: string;

  /** `index` finds the tensors in one format. */
  constructor(
    readonly path: string,
    index: (file: StoredFile) => Map<string, StoredTensor>,
  ) {
    this.descriptor = openSync(path, 'r');
    try {
      const stats = fstatSync(this.descriptor);
      [this.size, this.stamp] = [stats.size, stampOf(stats)];
      refuseLfsPointer(this.bytes(0, 8), path);
      this.tensors = index(this);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }

  checkUnchanged(): void {
    if (stampOf(fstatSync(this.descriptor)) === this.stamp) return;
    throw new InputError(`${this.path} was written to while it was read. Try again once it is complete.`);
  }

  bytes(position: number, length: number): Buffer {
    if (position < 0 || length < 0 || position + length > this.size) throw this.damaged('is cut short');
    return this.fill(Buffer.alloc(length), position);
  }

  /** A tensor whose values lie in row-major order from `position`. */
  tensor(position: number, shape: number[], type: ElementType): StoredTensor {
    if (position + elementsOf(shape) * type.bytes > this.size) throw this.damaged('is cut short');
    const [height, width] = [shape.at(0) ?? 1, elementsOf(shape.slice(1))];
    const read = ([from, to]: Rows = [0, height]) => {
      if (from < 0 || from > to || to > height) throw new RangeError(`A tensor has no rows ${from} to ${to}`);
      return this.values(position + from * width * type.bytes, (to - from) * width, type.widen);
    };
    return { shape, read };
  }

  damaged(fault: string): InputError {
    return new InputError(`${this.path} ${fault}. Download or copy it again.`);
  }

  unsupported(name: string, type: string): InputError {
    const advice = 'Use unquantised weights in float32, float16 or bfloat16.';
    return new InputError(`${this.path}: ${name} is stored as ${type}. ${advice}`);
  }

  private values(position: number, count: number, widen?: Widen): Float32Array {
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
}
