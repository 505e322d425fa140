import { closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Constant, DataType } from '#onnx';

export const weightFileName = 'weights.bin';
const alignment = 64;

/** The one file of external data that a model's graphs share. Each tensor is written once, a piece at a time. */
export class WeightFile {
  private readonly descriptor: number;
  private readonly written = new Map<string, Constant>();
  private size = 0;

  constructor(folder: string) {
    this.descriptor = openSync(join(folder, weightFileName), 'w');
  }

  add(name: string, type: DataType, dims: number[], pieces: () => Iterable<ArrayBufferView>): Constant {
    const known = this.written.get(name);
    if (known) return known;
    this.append(new Uint8Array(-this.size & (alignment - 1)));
    const offset = this.size;
    for (const piece of pieces()) this.append(new Uint8Array(piece.buffer, piece.byteOffset, piece.byteLength));
    const constant = { type, dims, data: { location: weightFileName, offset, length: this.size - offset } };
    this.written.set(name, constant);
    return constant;
  }

  close(): void {
    fsyncSync(this.descriptor);
    closeSync(this.descriptor);
  }

  private append(bytes: Uint8Array): void {
    writeFileSync(this.descriptor, bytes);
    this.size += bytes.length;
  }
}
