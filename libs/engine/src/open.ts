import { statSync } from 'node:fs';
import { z } from 'zod';
import { parseInput } from '#errors';
import type { Generator, PinnedModel, Precision } from '#job';
import { type ConvertedModel, convertModel, dataTypes, loadTokenizer } from '#model';
import type { Network } from './decode/network.js';
import { openNetwork } from './decode/open-network.js';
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
  /** What the model and its batches may take on each device. By default, `KARUM_MEMORY_GB` or all that there is. */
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
  const lanes = { cpu: Math.min(threads, most, 8), cuda: 2, webgpu: 1 }[kind];
  const gigabytes = parseInput(
    z.coerce.number().positive().optional(),
    process.env.KARUM_MEMORY_GB || undefined,
    'KARUM_MEMORY_GB',
  );
  const memory =
    options.memoryBytes ?? (gigabytes && gigabytes * 1e9) ?? Math.min(...devices.map((device) => device.memoryBytes()));
  const [tokenizer, ...networks] = await Promise.all([
    loadTokenizer(model.folder),
    ...devices.map((device) => openNetwork(model, device, Math.max(1, threads - lanes + 1))),
  ]);
  const eachLane = Array.from({ length: lanes }, () => networks).flat();
  return new Engine(model.config, tokenizer, new Lanes(eachLane, allowanceOf(model, networks[0], memory, lanes)));
}

function allowanceOf(
  model: ConvertedModel,
  { device, pastType, crossType }: Network,
  memory: number,
  lanes: number,
): Allowance {
  const sizes = {
    // A quarter, and a fixed part for Node itself, is left for all that is not counted.
    bytes: (0.75 * memory - statSync(model.weights).size - 250e6) / lanes,
    pastBytes: dataTypes[pastType].bytes,
    crossBytes: dataTypes[crossType].bytes,
    tensorBytes: device.kind === 'webgpu' ? 2 ** 30 : 2 ** 32 - 1,
  };
  if (device.kind !== 'cpu') return { ...sizes, rows: 4096, sources: 4096, encoderTokens: 32_768 };
  // More rows spread the cost of reading the weights; fewer keep a step's tensors in the processor's cache.
  return { ...sizes, rows: pastType === 'int8' ? 144 : 72, sources: 80, encoderTokens: 1024 };
}
