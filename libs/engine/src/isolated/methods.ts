import { forwarding } from '#child';
import type { Generator } from '#schemas';
import type { PinnedModel, Precision } from '#checkpoint';
import type { resolveDevice } from '../devices/choose.js';
import type { openGenerator } from '../open.js';

export type AskedDevice = Parameters<typeof resolveDevice>[0];

export interface ModelChoice {
  model: PinnedModel;
  device: AskedDevice;
  precision?: Precision;
  threads?: number;
}

/** What a model's process does for its parent. It holds one model for its whole life, and has that model's methods. */
export function modelMethods(engine: { resolveDevice: typeof resolveDevice; openGenerator: typeof openGenerator }) {
  let generator: Generator;
  const own = {
    resolve: (device: AskedDevice) => engine.resolveDevice(device),
    /** Gives the description of the device. */
    async open({ model, device, precision, threads }: ModelChoice): Promise<string> {
      const resolved = await engine.resolveDevice(device, precision, model.parameters);
      generator = await engine.openGenerator(model, {
        device: resolved.device,
        precision: resolved.precision,
        threads,
      });
      return resolved.description;
    },
  };
  return forwarding<typeof own>((method, args) => Reflect.apply(Reflect.get(generator, method), generator, args), own);
}

export type ModelMethods = ReturnType<typeof modelMethods>;
