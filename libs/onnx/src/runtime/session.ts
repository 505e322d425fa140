import { type DataType, dataTypes } from '../graph/graph.js';
import { call, callAside, environment, Handle, make, type Pointer } from './c-api.js';
import { type Allocator, allocatorOf, Block, host, memoryInfo } from './memory.js';

export type HostArray = Float32Array | Int32Array | BigInt64Array;

/** A shape over some memory. Nothing is copied to make one. */
export interface Tensor {
  type: DataType;
  dims: number[];
  data: HostArray | Block;
  /** In bytes, into a block on the host. */
  offset?: number;
}

export function tensor(data: HostArray, dims = [data.length]): Tensor {
  const type = data instanceof Float32Array ? 'float32' : data instanceof Int32Array ? 'int32' : 'int64';
  return { type, dims, data };
}

export const column = (data: HostArray): Tensor => tensor(data, [data.length, 1]);

/** An execution provider other than the CPU's, with its options. */
export type Provider = { name: 'CUDA' | 'WebGPU'; options: Record<string, string> };

interface SessionOptions {
  /** How many work on one run, the caller's included. */
  threads?: number;
  provider?: Provider;
  settings?: Record<string, string>;
  /** The CPU's arena saves page faults on large tensors, but every thread that runs the session shares its lock. */
  hasArena?: boolean;
}

type Tensors = Record<string, Tensor>;

/** A loaded graph. Several threads may run it at once. */
export class Session extends Handle<'Session'> {
  /** Loads off the event loop. */
  static async open(model: string | Uint8Array, options: SessionOptions = {}): Promise<Session> {
    const native = optionsOf(options);
    const made: Pointer[] = [0n];
    try {
      if (typeof model === 'string') await callAside('CreateSession', environment(), model, native.pointer, made);
      else await callAside('CreateSessionFromArray', environment(), model, model.length, native.pointer, made);
      return new Session('Session', made[0]);
    } finally {
      native.close();
    }
  }

  /** Loads a small graph on this thread. */
  static openHere(model: Uint8Array, provider?: Provider): Session {
    const options = optionsOf({ provider });
    try {
      return new Session(
        'Session',
        make('CreateSessionFromArray', environment(), model, model.length, options.pointer),
      );
    } finally {
      options.close();
    }
  }

  /** Another thread's session, which closing this one leaves open. */
  static borrow(pointer: Pointer): Session {
    return new Session('Session', pointer, false);
  }

  /** Writes straight into `outputs`, off the event loop. A tensor that is an input and an output is updated in place. */
  async run(inputs: Tensors, outputs: Tensors): Promise<void> {
    const values = new Values();
    try {
      await callAside('Run', this.pointer, null, ...values.argumentsOf(inputs, outputs));
    } finally {
      values.close();
    }
  }

  /** As `run`, on this thread. */
  runHere(inputs: Tensors, outputs: Tensors): void {
    const values = new Values();
    try {
      call('Run', this.pointer, null, ...values.argumentsOf(inputs, outputs));
    } finally {
      values.close();
    }
  }

  /** The provider's own allocator for the memory of that name. */
  allocator(memory: string): Allocator {
    const info = memoryInfo(memory);
    return allocatorOf(info, make('CreateAllocator', this.pointer, info));
  }
}

/** The runtime's value for each tensor of one run. */
class Values {
  private readonly made = new Map<Tensor, Pointer>();

  argumentsOf(inputs: Tensors, outputs: Tensors): unknown[] {
    const valueOf = (given: Tensor) => this.made.get(given) ?? this.made.set(given, wrap(given)).get(given);
    const [feeds, fetches] = [inputs, outputs].map((tensors) => Object.values(tensors).map(valueOf));
    return [Object.keys(inputs), feeds, feeds.length, Object.keys(outputs), fetches.length, fetches];
  }

  close(): void {
    for (const value of this.made.values()) call('ReleaseValue', value);
  }
}

function optionsOf({
  threads = 1,
  provider,
  settings = {},
  hasArena = true,
}: SessionOptions): Handle<'SessionOptions'> {
  // A provider logs through the environment, which must exist first.
  environment();
  const handle = new Handle('SessionOptions', make('CreateSessionOptions'));
  const options = handle.pointer;
  try {
    call('SetIntraOpNumThreads', options, threads);
    // The highest level only adds layouts for convolutions.
    call('SetSessionGraphOptimizationLevel', options, 2);
    // Shapes change at every step, so no allocation pattern would be used twice.
    call('DisableMemPattern', options);
    if (!hasArena) call('DisableCpuMemArena', options);
    // Each session has its own threads, which must not spin while another session's work.
    call('AddSessionConfigEntry', options, 'session.force_spinning_stop', '1');
    for (const entry of Object.entries(settings)) call('AddSessionConfigEntry', options, ...entry);
    if (provider) addProvider(handle, provider);
    return handle;
  } catch (error) {
    handle.close();
    throw error;
  }
}

function addProvider({ pointer }: Handle<'SessionOptions'>, { name, options }: Provider): void {
  const entries = [Object.keys(options), Object.values(options), Object.keys(options).length];
  if (name !== 'CUDA') return call('SessionOptionsAppendExecutionProvider', pointer, name, ...entries);
  const cuda = new Handle('CUDAProviderOptions', make('CreateCUDAProviderOptions'));
  try {
    call('UpdateCUDAProviderOptions', cuda.pointer, ...entries);
    call('SessionOptionsAppendExecutionProvider_CUDA_V2', pointer, cuda.pointer);
  } finally {
    cuda.close();
  }
}

function wrap({ type, dims, data, offset = 0 }: Tensor): Pointer {
  const memory =
    data instanceof Block
      ? [data.allocator.info, data.pointer + BigInt(offset), data.bytes - offset]
      : [host().info, data, data.byteLength];
  return make('CreateTensorWithDataAsOrtValue', ...memory, dims, dims.length, dataTypes[type].code);
}
