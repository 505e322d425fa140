import { statSync } from 'node:fs';
import { z } from 'zod';
import { parseInput } from '#errors';
import type { Generator } from '#schemas';
import { loadTokenizer, type PinnedModel, type Precision } from '#checkpoint';
import { type ConvertedModel, convertModel } from '#network';
import { dataTypes } from '#onnx';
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
  // A run takes one of libuv's threads. Of the usual four, one is left for files.
  const pool = Math.max(1, Number(process.env.UV_THREADPOOL_SIZE ?? 3));
  // A large model's lanes would each need gigabytes, and so would a middling one's waves.
  const atOnce = { cpu: Math.min(threads, pool, pinned.parameters > 1e9 ? 2 : 8), cuda: 2, webgpu: 1 }[kind];
  const inWaves = options.precision === 'int8' && pinned.parameters < 1e8;
  // Between short steps a thread would spend much time asleep. If no other is free, a spare lane's step waits for it.
  const lanes = atOnce + (inWaves && atOnce === pool ? 1 : 0);
  const gigabytes = parseInput(
    z.coerce.number().positive().optional(),
    process.env.KARUM_MEMORY_GB || undefined,
    'KARUM_MEMORY_GB',
  );
  const memory =
    options.memoryBytes ?? (gigabytes && gigabytes * 1e9) ?? Math.min(...devices.map((device) => device.memoryBytes()));
  const [tokenizer, ...networks] = await Promise.all([
    loadTokenizer(model.folder),
    ...devices.map((device) => openNetwork(model, device, Math.max(1, threads - atOnce + 1))),
  ]);
  const eachLane = Array.from({ length: lanes }, () => networks).flat();
  const allowance = { ...allowanceOf(model, networks[0], memory, lanes), waveRows: inWaves ? 576 : undefined };
  return new Engine(model.config, tokenizer, new Lanes(eachLane, allowance));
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
    scoredRows: model.tiles.rows,
    pastBytes: dataTypes[pastType].bytes,
    crossBytes: dataTypes[crossType].bytes,
    tensorBytes: device.kind === 'webgpu' ? 2 ** 30 : 2 ** 32 - 1,
  };
  if (device.kind !== 'cpu') return { ...sizes, rows: 4096, sources: 4096, encoderTokens: 32_768 };
  // More rows spread the cost of reading the weights; fewer keep a step's tensors in the processor's cache.
  return { ...sizes, rows: pastType === 'int8' ? 144 : 72, sources: 80, encoderTokens: 1024 };
}
