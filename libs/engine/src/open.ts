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
import { Lanes } from './run/lanes.js';
import type { LaneBudget } from './schedule/plan.js';
import { tuning } from './schedule/tuning.js';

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
  const most = tuning.lanes[pinned.parameters > tuning.lanes.largeParameters ? 'largeModel' : 'cpu'];
  const atOnce = kind === 'cpu' ? Math.min(threads, pool, most) : tuning.lanes[kind];
  const inWaves = options.precision === 'int8' && pinned.parameters < tuning.wave.mostParameters;
  // Between short steps a thread would spend much time asleep. If no other is free, a spare lane's step waits for it.
  const lanes = atOnce + (inWaves && atOnce === pool ? 1 : 0);
  const limit = process.env.KARUM_MEMORY_GB;
  const gigabytes = limit ? parseInput(z.coerce.number().positive(), limit, 'KARUM_MEMORY_GB') : undefined;
  const memory =
    options.memoryBytes ?? (gigabytes && gigabytes * 1e9) ?? Math.min(...devices.map((device) => device.memoryBytes()));
  const [tokenizer, ...networks] = await Promise.all([
    loadTokenizer(model.folder),
    ...devices.map((device) => openNetwork(model, device, Math.max(1, threads - atOnce + 1))),
  ]);
  const eachLane = Array.from({ length: lanes }, () => networks).flat();
  const budget = { ...budgetOf(model, networks[0], memory, lanes), waveRows: inWaves ? tuning.wave.rows : undefined };
  return new Engine(model.spec, tokenizer, new Lanes(eachLane, tokenizer, budget));
}

function budgetOf(model: ConvertedModel, network: Network, memory: number, lanes: number): LaneBudget {
  const { device, pastType, crossType } = network;
  const sizes = {
    bytes: (tuning.memory.share * memory - statSync(model.weights).size - tuning.memory.reservedBytes) / lanes,
    scoredRows: model.tiles.rows,
    pastBytes: dataTypes[pastType].bytes,
    crossBytes: dataTypes[crossType].bytes,
    tensorBytes: device.kind === 'webgpu' ? 2 ** 30 : 2 ** 32 - 1,
  };
  if (device.kind !== 'cpu') return { ...sizes, ...tuning.gpu };
  return { ...sizes, ...tuning.cpu, rows: tuning.cpu[pastType === 'int8' ? 'int8Rows' : 'rows'] };
}
