import { type DataType, dataTypes } from '../graph/graph.js';
import { call, callAside, environment, make, type Pointer } from './c-api.js';
import { Block, host } from './memory.js';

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
  return {
    type: data instanceof Float32Array ? 'float32' : data instanceof Int32Array ? 'int32' : 'int64',
    dims,
    data,
  };
}

export const column = (data: HostArray): Tensor => tensor(data, [data.length, 1]);

/** A loaded graph. Runs happen off the event loop, and several may overlap. */
export class Session {
  private constructor(readonly pointer: Pointer) {}

  static async open(
    model: string | Uint8Array,
    { addProvider }: { addProvider?: (options: Pointer) => void },
    threads: number,
    settings: Record<string, string> = {},
  ): Promise<Session> {
    const env = environment();
    const options = make('CreateSessionOptions');
    try {
      call('SetIntraOpNumThreads', options, threads);
      // The highest level only adds layouts for convolutions.
      call('SetSessionGraphOptimizationLevel', options, 2);
      // Shapes change at every step, so no allocation pattern would be used twice.
      call('DisableMemPattern', options);
      // Each session has its own threads, which must not spin while another session's work.
      call('AddSessionConfigEntry', options, 'session.force_spinning_stop', '1');
      for (const entry of Object.entries(settings)) call('AddSessionConfigEntry', options, ...entry);
      addProvider?.(options);
      const made: Pointer[] = [0n];
      if (typeof model === 'string') await callAside('CreateSession', env, model, options, made);
      else await callAside('CreateSessionFromArray', env, model, model.length, options, made);
      return new Session(made[0]);
    } finally {
      call('ReleaseSessionOptions', options);
    }
  }

  /** Writes straight into `outputs`. A tensor given as both an input and an output is updated in place. A `brief` run takes less time than handing it to another thread would, so it blocks. */
  async run(inputs: Record<string, Tensor>, outputs: Record<string, Tensor>, brief = false): Promise<void> {
    const values = new Map<Tensor, Pointer>();
    const valueOf = (given: Tensor) => {
      if (!values.has(given)) values.set(given, wrap(given));
      return values.get(given);
    };
    try {
      const [feeds, fetches] = [inputs, outputs].map((tensors) => Object.values(tensors).map(valueOf));
      const args = [
        this.pointer,
        null,
        Object.keys(inputs),
        feeds,
        feeds.length,
        Object.keys(outputs),
        fetches.length,
        fetches,
      ];
      if (brief) call('Run', ...args);
      else await callAside('Run', ...args);
    } finally {
      for (const value of values.values()) call('ReleaseValue', value);
    }
  }

  close(): void {
    call('ReleaseSession', this.pointer);
  }
}

function wrap({ type, dims, data, offset = 0 }: Tensor): Pointer {
  const memory =
    data instanceof Block
      ? [data.place.info, data.pointer + BigInt(offset), data.bytes - offset]
      : [host().info, data, data.byteLength];
  return make('CreateTensorWithDataAsOrtValue', ...memory, dims, dims.length, dataTypes[type].code);
}
