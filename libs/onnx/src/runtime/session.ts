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

/** A loaded graph. Runs happen off the event loop, and several may overlap. */
export class Session extends Handle<'Session'> {
  static async open(model: string | Uint8Array, threads = 1, provider?: Provider, settings = {}): Promise<Session> {
    const env = environment();
    const handle = new Handle('SessionOptions', make('CreateSessionOptions'));
    const options = handle.pointer;
    try {
      call('SetIntraOpNumThreads', options, threads);
      // The highest level only adds layouts for convolutions.
      call('SetSessionGraphOptimizationLevel', options, 2);
      // Shapes change at every step, so no allocation pattern would be used twice.
      call('DisableMemPattern', options);
      // Each session has its own threads, which must not spin while another session's work.
      call('AddSessionConfigEntry', options, 'session.force_spinning_stop', '1');
      for (const entry of Object.entries(settings)) call('AddSessionConfigEntry', options, ...entry);
      if (provider) addProvider(handle, provider);
      const made: Pointer[] = [0n];
      if (typeof model === 'string') await callAside('CreateSession', env, model, options, made);
      else await callAside('CreateSessionFromArray', env, model, model.length, options, made);
      return new Session('Session', made[0]);
    } finally {
      handle.close();
    }
  }

  /**
   * Writes straight into `outputs`. A tensor given as both an input and an output is updated in place. A `brief` run
   * blocks, since it takes less time than handing it to another thread would.
   */
  async run(inputs: Record<string, Tensor>, outputs: Record<string, Tensor>, brief = false): Promise<void> {
    const values = new Map<Tensor, Handle<'Value'>>();
    const valueOf = (given: Tensor) => {
      if (!values.has(given)) values.set(given, new Handle('Value', wrap(given)));
      return values.get(given)!.pointer;
    };
    try {
      const [feeds, fetches] = [inputs, outputs].map((tensors) => Object.values(tensors).map(valueOf));
      const args = [Object.keys(inputs), feeds, feeds.length, Object.keys(outputs), fetches.length, fetches];
      if (brief) call('Run', this.pointer, null, ...args);
      else await callAside('Run', this.pointer, null, ...args);
    } finally {
      for (const value of values.values()) value.close();
    }
  }

  /** The provider's own allocator for the memory of that name. */
  allocator(memory: string): Allocator {
    const info = memoryInfo(memory);
    return allocatorOf(info, make('CreateAllocator', this.pointer, info));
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
