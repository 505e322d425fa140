import koffi from 'koffi';
import { call, make, type Pointer } from './c-api.js';

/** A place where tensors can live: the host, or one GPU. */
export interface Place {
  /** An `OrtMemoryInfo`. */
  info: Pointer;
  allocator: Pointer;
}

let hostPlace: Place | undefined;

export function host(): Place {
  return (hostPlace ??= {
    info: make('CreateMemoryInfo', 'Cpu', 0, 0, 0),
    allocator: make('GetAllocatorWithDefaultOptions'),
  });
}

/** Memory outside the JavaScript heap, kept from one use to the next and freed on time, not by the collector. */
export class Block {
  pointer: Pointer = 0n;
  bytes = 0;
  private view?: Int32Array;

  constructor(readonly place: Place) {}

  /** Makes room for at least `bytes`. What the block held is lost if it has to grow. */
  reserve(bytes: number): this {
    if (bytes > this.bytes) {
      this.free();
      this.pointer = make('AllocatorAlloc', this.place.allocator, bytes);
      this.bytes = bytes;
    }
    return this;
  }

  /** A host block's content, as 32-bit words. */
  words(): Int32Array {
    return (this.view ??= new Int32Array(koffi.view(this.pointer, this.bytes)));
  }

  free(): void {
    if (this.pointer) call('AllocatorFree', this.place.allocator, this.pointer);
    this.pointer = 0n;
    this.bytes = 0;
    this.view = undefined;
  }
}
