import { call, make, type Pointer } from './c-api.js';
import { koffi } from './koffi.js';

/** Hands out memory for tensors, on the host or on one GPU. */
export interface Allocator {
  /** An `OrtMemoryInfo`. */
  info: Pointer;
  allocate(bytes: number): Pointer;
  free(pointer: Pointer): void;
}

/** Wraps an `OrtAllocator`. */
export function allocatorOf(info: Pointer, allocator: Pointer): Allocator {
  return {
    info,
    allocate: (bytes) => make('AllocatorAlloc', allocator, bytes),
    free: (pointer) => call('AllocatorFree', allocator, pointer),
  };
}

export function memoryInfo(name: string, index = 0): Pointer {
  return make('CreateMemoryInfo', name, 0, index, 0);
}

let hostAllocator: Allocator | undefined;

export function host(): Allocator {
  return (hostAllocator ??= allocatorOf(memoryInfo('Cpu'), make('GetAllocatorWithDefaultOptions')));
}

/** Memory outside the JavaScript heap, kept from one use to the next and freed on time, not by the collector. */
export class Block {
  pointer: Pointer = 0n;
  bytes = 0;
  private view?: Uint8Array;

  constructor(readonly allocator: Allocator) {}

  /** Makes room for at least `bytes`. What the block held is lost if it has to grow. */
  reserve(bytes: number): void {
    if (bytes <= this.bytes) return;
    this.free();
    this.pointer = this.allocator.allocate(bytes);
    this.bytes = bytes;
  }

  /** A host block's content. */
  content(): Uint8Array {
    return (this.view ??= new Uint8Array(koffi.view(this.pointer, this.bytes)));
  }

  free(): void {
    if (this.pointer) this.allocator.free(this.pointer);
    this.pointer = 0n;
    this.bytes = 0;
    this.view = undefined;
  }
}
