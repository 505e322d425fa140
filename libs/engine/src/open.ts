import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { z } from 'zod';
import { cpuLimit, Thread } from '#child';
import { parseInput } from '#errors';
import type { Generator } from '#schemas';
import { loadTokenizer, type PinnedModel, type Precision } from '#checkpoint';
import { convertModel } from '#network';
import { dataTypes } from '#onnx';
import type { Network } from './decode/network.js';
import { openNetwork } from './decode/open-network.js';
import { findDevices } from './devices/choose.js';
import type { Device, DeviceKind } from './devices/device.js';
import { Engine } from './engine.js';
import type { Lane } from './run/lane.js';
import { Lanes, type LaneThread } from './run/lanes.js';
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

const newThread = (): LaneThread =>
  new Thread<Lane>(createRequire(import.meta.url).resolve('#engine/lane-thread'), "a lane's thread");

/** Loads a model onto every device of a kind. */
export function openGenerator(model: PinnedModel, options: EngineOptions): Promise<Generator> {
  return openOn(findDevices[options.device](), model, options);
}

export async function openOn(
  devices: Device[],
  pinned: PinnedModel,
  options: Omit<EngineOptions, 'device'>,
  threadOfLane = newThread,
): Promise<Generator> {
  const model = await convertModel(pinned, options.precision);
  const { kind } = devices[0];
  const threads = kind === 'cpu' ? (options.threads ?? cpuLimit()) : 1;
  const { share, reservedBytes, threadBytes, leastLaneBytes } = tuning.memory;
  const spareBytes = share * (options.memoryBytes ?? memoryOf(devices)) - statSync(model.weights).size - reservedBytes;
  const affordable = Math.max(1, Math.floor(spareBytes / leastLaneBytes));
  const lanes =
    kind === 'cpu' ? Math.min(threads, affordable, tuning.lanes.cpu(pinned.parameters)) : tuning.lanes[kind];
  // One thread starts while the model loads, and the others when there is work for them.
  const first = threadOfLane();
  first.start();
  try {
    const [tokenizer, ...networks] = await Promise.all([
      loadTokenizer(model.folder),
      ...devices.map((device) => openNetwork(model, device, Math.max(1, threads - lanes + 1))),
    ]);
    const eachLane = Array.from({ length: lanes * devices.length }, (_, lane) => {
      const index = lane % devices.length;
      const setup = { network: networks[index].shared, device: { kind, index }, spelling: tokenizer.spelling };
      return { thread: lane === 0 ? first : threadOfLane(), setup };
    });
    const inWaves = options.precision === 'int8' && pinned.parameters < tuning.wave.mostParameters;
    const budget = {
      ...budgetOf(networks[0], spareBytes / lanes - threadBytes),
      waveRows: inWaves ? tuning.wave.rows : undefined,
    };
    const release = () => networks.forEach((network) => network.close());
    return new Engine(model.spec, tokenizer, new Lanes(eachLane, budget, release));
  } catch (error) {
    await first.close();
    throw error;
  }
}

function memoryOf(devices: Device[]): number {
  const limit = process.env.KARUM_MEMORY_GB;
  if (limit) return 1e9 * parseInput(z.coerce.number().positive(), limit, 'KARUM_MEMORY_GB');
  return Math.min(...devices.map((device) => device.memoryBytes()));
}

function budgetOf(network: Network, bytes: number): LaneBudget {
  const { device, pastType, crossType } = network;
  const sizes = {
    bytes,
    scoredRows: network.tiles.rows,
    pastBytes: dataTypes[pastType].bytes,
    crossBytes: dataTypes[crossType].bytes,
    tensorBytes: device.kind === 'webgpu' ? 2 ** 30 : 2 ** 32 - 1,
  };
  if (device.kind !== 'cpu') return { ...sizes, ...tuning.gpu };
  return { ...sizes, ...tuning.cpu, padsToWidth: true, rows: tuning.cpu[pastType === 'int8' ? 'int8Rows' : 'rows'] };
}
