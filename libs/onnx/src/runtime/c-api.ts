import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { LibraryHandle } from 'koffi';
import { koffi } from './koffi.js';

// onnxruntime-node's own binding copies every output, blocks the event loop, and cannot keep a tensor on a CUDA
// device. So the engine calls the C API of the library that the package ships.

export type Pointer = bigint;

const apiVersion = 22;
const onlyFatal = 4;

/** Each function's place in the `OrtApi` table, which never changes, and its parameters. */
const functions = {
  GetErrorMessage: [2, 'void*'],
  CreateEnv: [3, 'int, str, _Out_ void**'],
  DisableTelemetryEvents: [6, 'void*'],
  CreateSession: [7, `void*, ${process.platform === 'win32' ? 'str16' : 'str'}, void*, _Out_ void**`],
  CreateSessionFromArray: [8, 'void*, void*, size_t, void*, _Out_ void**'],
  Run: [9, 'void*, void*, str*, void**, size_t, str*, size_t, void**'],
  CreateSessionOptions: [10, '_Out_ void**'],
  DisableMemPattern: [17, 'void*'],
  DisableCpuMemArena: [19, 'void*'],
  SetSessionGraphOptimizationLevel: [23, 'void*, int'],
  SetIntraOpNumThreads: [24, 'void*, int'],
  CreateTensorWithDataAsOrtValue: [49, 'void*, void*, size_t, int64_t*, size_t, int, _Out_ void**'],
  CreateMemoryInfo: [68, 'str, int, int, int, _Out_ void**'],
  AllocatorAlloc: [75, 'void*, size_t, _Out_ void**'],
  AllocatorFree: [76, 'void*, void*'],
  GetAllocatorWithDefaultOptions: [78, '_Out_ void**'],
  ReleaseStatus: [93, 'void*'],
  ReleaseSession: [95, 'void*'],
  ReleaseValue: [96, 'void*'],
  ReleaseSessionOptions: [100, 'void*'],
  AddSessionConfigEntry: [130, 'void*, str, str'],
  CreateAllocator: [131, 'void*, void*, _Out_ void**'],
  UpdateCUDAProviderOptions: [206, 'void*, str*, str*, size_t'],
  CreateCUDAProviderOptions: [205, '_Out_ void**'],
  SessionOptionsAppendExecutionProvider_CUDA_V2: [204, 'void*, void*'],
  ReleaseCUDAProviderOptions: [208, 'void*'],
  SessionOptionsAppendExecutionProvider: [216, 'void*, str, str*, str*, size_t'],
} as const;

type Name = keyof typeof functions;
type Native = ((...args: unknown[]) => unknown) & { async(...args: unknown[]): void };

/** The folders of the onnxruntime-node package, and of its libraries for this platform. */
export function runtimeFolders(): { root: string; libraries: string } {
  const root = dirname(createRequire(import.meta.url).resolve('onnxruntime-node/package.json'));
  return { root, libraries: join(root, 'bin', 'napi-v6', process.platform, process.arch) };
}

export const openLibrary = (path: string): LibraryHandle => koffi.load(path);

function load() {
  // The library reports usage to its makers unless told not to.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  // For one query a row, the plain attention kernel is quicker than the tiled one.
  process.env.ORT_GQA_DISABLE_FLASH_ATTENTION ??= '1';
  const names: Partial<Record<string, string>> = { darwin: 'libonnxruntime.1.dylib', win32: 'onnxruntime.dll' };
  const library = openLibrary(join(runtimeFolders().libraries, names[process.platform] ?? 'libonnxruntime.so.1'));
  const entry = (table: unknown, index: number, prototype: string) =>
    koffi.decode(koffi.decode(table, 8 * index, 'void*'), koffi.proto(prototype)) as Native;
  const table = entry(library.func('void* OrtGetApiBase()')(), 0, 'void* OrtGetApi(uint32_t)')(apiVersion);
  const entries = Object.entries(functions).map(([name, [index, parameters]]) => {
    const result = name === 'GetErrorMessage' ? 'str' : name.startsWith('Release') ? 'void' : 'void*';
    return [name, entry(table, index, `${result} Ort${name}(${parameters})`)];
  });
  return { library, api: Object.fromEntries(entries) as Record<Name, Native> };
}

let loaded: ReturnType<typeof load> | undefined;
const api = () => (loaded ??= load()).api;

function errorOf(status: unknown): Error {
  const error = new Error(`ONNX Runtime: ${String(api().GetErrorMessage(status)).trim()}`);
  api().ReleaseStatus(status);
  return error;
}

export function call(name: Name, ...args: unknown[]): void {
  const status = api()[name](...args);
  if (status) throw errorOf(status);
}

/** Calls a function on one of libuv's threads. */
export function callAside(name: Name, ...args: unknown[]): Promise<void> {
  return new Promise((resolve, reject) => {
    api()[name].async(...args, (error: Error | null, status: unknown) => {
      if (error || status) reject(error ?? errorOf(status));
      else resolve();
    });
  });
}

/** Calls a function whose last parameter receives what it makes. */
export function make(name: Name, ...args: unknown[]): Pointer {
  const made: Pointer[] = [0n];
  call(name, ...args, made);
  return made[0];
}

/** An object of the runtime that must be released. Closing it again does nothing, and using it after that throws. */
export class Handle<Kind extends 'Session' | 'SessionOptions' | 'CUDAProviderOptions'> {
  constructor(
    private readonly kind: Kind,
    private address: Pointer,
    private readonly isOwned = true,
  ) {}

  get pointer(): Pointer {
    if (!this.address) throw new Error(`ONNX Runtime: the ${this.kind} is closed.`);
    return this.address;
  }

  close(): void {
    if (this.address && this.isOwned) call(`Release${this.kind}`, this.address);
    this.address = 0n;
  }
}

let shared: Pointer | undefined;

/** The process's one `OrtEnv`. It logs nothing, since every fault also comes back as an error. */
export function environment(): Pointer {
  if (!shared) {
    shared = make('CreateEnv', onlyFatal, 'karum');
    call('DisableTelemetryEvents', shared);
  }
  return shared;
}
