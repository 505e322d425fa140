import { InputError, messageOf } from '#errors';
import type { Precision } from '#checkpoint';
import { cpu } from './cpu.js';
import { cudaDevices } from './cuda.js';
import { type Device, type DeviceKind, deviceKinds } from './device.js';
import { selfTest } from './self-test.js';
import { mayHaveGpu, webGpuDevices } from './webgpu.js';

/** Each throws, with what to install, when there is no such device. */
export const findDevices: Record<DeviceKind, () => Device[]> = {
  cuda: cudaDevices,
  webgpu: webGpuDevices,
  cpu: () => [cpu],
};

export interface ResolvedDevice {
  device: DeviceKind;
  precision: Precision;
  description: string;
}

type Asked = DeviceKind | 'auto';
const resolved = new Map<string, Promise<ResolvedDevice>>();

/** WebGPU spends so long on each step that the CPU is quicker with a model smaller than this. */
const leastWebGpuParameters = 250e6;

/**
 * Settles where and in what precision to run a model of so many `parameters`. `auto` takes the first of CUDA, WebGPU
 * on a discrete GPU and the CPU that suits the model, has the precision and passes its self-test. A device that was
 * named is used or refused, never replaced.
 */
export function resolveDevice(asked: Asked, precision?: Precision, parameters = 0): Promise<ResolvedDevice> {
  const worthWebGpu = (parameters >= leastWebGpuParameters || precision === 'float16') && mayHaveGpu();
  const kinds = asked === 'auto' ? deviceKinds.filter((kind) => kind !== 'webgpu' || worthWebGpu) : [asked];
  const key = [asked, precision, kinds].join();
  if (!resolved.has(key)) resolved.set(key, resolve(asked, kinds, precision));
  return resolved.get(key)!;
}

async function resolve(asked: Asked, kinds: DeviceKind[], wanted?: Precision): Promise<ResolvedDevice> {
  const refusals: string[] = [];
  for (const kind of kinds) {
    try {
      const devices = findDevices[kind]();
      const precision = wanted ?? devices[0].precisions[0];
      for (const device of devices) {
        if (asked === 'auto' && device.slow) throw new Error(`${device.name} is passed over: ${device.slow}.`);
        if (!device.precisions.includes(precision))
          throw new Error(`It runs ${device.precisions.join(' or ')}, not ${precision}.`);
        if (kind !== 'cpu') await selfTest(device, precision);
      }
      return { device: kind, precision, description: `${kind} (${devices.map(({ name }) => name).join(', ')})` };
    } catch (error) {
      refusals.push(`${kind}: ${messageOf(error)}`);
    }
  }
  throw new InputError(
    asked === 'auto' ? `No device can run ${wanted}.\n${refusals.join('\n')}` : `Cannot use ${refusals[0]}`,
  );
}
