import koffi from 'koffi';
import { call, make, type Pointer } from './c-api.js';

/** A place where tensors can live: the host, or one GPU. */
export interface Place {
  /** An `OrtMemoryInfo`. */
  info: Pointer;
  allocate(bytes: number): Pointer;
  free(pointer: Pointer): void;
}

/** The place that an `OrtAllocator` hands out. */
export function placeOf(info: Pointer, allocator: Pointer): Place {
  return {
    info,
    allocate: (bytes) => make('AllocatorAlloc', allocator, bytes),
    free: (pointer) => call('AllocatorFree', allocator, pointer),
  };
}

export function memoryInfo(name: string, index = 0): Pointer {
  return make('CreateMemoryInfo', name, 0, index, 0);
}

let hostPlace: Place | undefined;

export function host(): Place {
  return (hostPlace ??= placeOf(memoryInfo('Cpu'), make('GetAllocatorWithDefaultOptions')));
}

/** Memory outside the JavaScript heap, kept from one use to the next and freed on time, not by the collector. */
export class Block {
  pointer: Pointer = 0n;
  bytes = 0;
  private view?: Uint8Array;

  constructor(readonly place: Place) {}

  /** Makes room for at least `bytes`. What the block held is lost if it has to grow. */
  reserve(bytes: number): void {
    if (bytes <= this.bytes) return;
    this.free();
    this.pointer = this.place.allocate(bytes);
    this.bytes = bytes;
  }

  /** A host block's content. */
  content(): Uint8Array {
    return (this.view ??= new Uint8Array(koffi.view(this.pointer, this.bytes)));
  }

  free(): void {
    if (this.pointer) this.place.free(this.pointer);
    this.pointer = 0n;
    this.bytes = 0;
    this.view = undefined;
  }
}
