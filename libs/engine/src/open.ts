import { statSync } from 'node:fs';
import type { Generator, PinnedModel, Precision } from '#job';
import { type ConvertedModel, convertModel, dataTypes, loadTokenizer, type T5Config } from '#model';
import { Network } from './decode/network.js';
import { findDevices } from './devices/choose.js';
import { cpuLimit } from './devices/cpu.js';
import type { Device, DeviceKind } from './devices/device.js';
import { Engine } from './engine.js';
import { Lanes } from './schedule/lanes.js';
import type { Allowance } from './schedule/layout.js';

export interface EngineOptions {
  device: DeviceKind;
  precision: Precision;
  /** By default, all that the container allows. */
  threads?: number;
  /** What the model and its batches may take on each device. By default, the container's limit or the GPU's memory. */
  memoryBytes?: number;
}

/** Loads a model onto every device of a kind. */
export function openGenerator(model: PinnedModel, options: EngineOptions): Promise<Generator> {
  return openOn(findDevices[options.device](), model, options);
}

export async function openOn(
  devices: Device[],
  pinned: PinnedModel,
  options: Omit<EngineOptions, 'device'>,
): Promise<Generator> {
  const model = await convertModel(pinned, options.precision);
  const { kind } = devices[0];
  const threads = kind === 'cpu' ? (options.threads ?? cpuLimit()) : 1;
  // A run takes one of libuv's threads, and one is left for files. A large model's lanes would each need gigabytes.
  const most = pinned.parameters > 1e9 ? 2 : Math.max(1, Number(process.env.UV_THREADPOOL_SIZE ?? 4) - 1);
  const lanes = { cpu: Math.min(threads, most, 8), cuda: Number(process.env.LANES ?? 2), webgpu: 1 }[kind];
  const memory = options.memoryBytes ?? Math.min(...devices.map((device) => device.memoryBytes()));
  const [tokenizer, ...networks] = await Promise.all([
    loadTokenizer(model.folder),
    ...devices.map((device) => Network.open(model, device, Math.max(1, threads - lanes + 1))),
  ]);
  const eachLane = Array.from({ length: lanes }, () => networks).flat();
  return new Engine(model.config, tokenizer, new Lanes(eachLane, allowanceOf(model, kind, memory, lanes)));
}

function allowanceOf(model: ConvertedModel, kind: DeviceKind, memory: number, lanes: number): Allowance {
  // A quarter, and a fixed part for Node itself, is left for all that is not counted.
  const bytes = (0.75 * memory - statSync(model.weights).size - 250e6) / lanes;
  const cacheBytes = dataTypes[model.precision === 'int8' ? 'float32' : model.precision].bytes;
  const tensorBytes = kind === 'webgpu' ? 2 ** 30 : 2 ** 32 - 1;
  if (kind !== 'cpu')
    return {
      bytes,
      cacheBytes,
      tensorBytes,
      rows: Number(process.env.ROWS ?? 4096),
      encoderTokens: 32_768,
      shelfRatio: 0.25,
    };
  // More rows spread the cost of reading the weights; fewer keep a step's tensors in the processor's cache.
  const rows = Number(process.env.ROWS ?? Math.max(72, Math.min(384, Math.round(6e9 / weightsInStep(model.config)))));
  return {
    bytes,
    cacheBytes,
    tensorBytes,
    rows,
    encoderTokens: Number(process.env.ENC ?? 1024),
    shelfRatio: Number(process.env.RATIO ?? 0.6),
  };
}

/** The weights that one row of one decoder step multiplies by. */
export function weightsInStep({ dModel, decoderLayers, heads, dKv, gated, dFf, vocabSize }: T5Config): number {
  return dModel * (decoderLayers * (6 * heads * dKv + (gated ? 3 : 2) * dFf) + vocabSize);
}
