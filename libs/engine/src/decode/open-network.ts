import type { ConvertedModel } from '#network';
import type { Device } from '../devices/device.js';
import { cacheScales } from './calibrate.js';
import { Network } from './network.js';

/** Loads a model onto a device. `threads` is how many work on one run, the caller's included. */
export async function openNetwork(model: ConvertedModel, device: Device, threads: number): Promise<Network> {
  const unquantised = () => Network.open(model, device, threads);
  if (model.precision !== 'int8') return unquantised();
  return Network.open(model, device, threads, await cacheScales(model, unquantised));
}
