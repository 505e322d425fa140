import { z } from 'zod';
import { findManifest, pinModel } from '#checkpoint';
import { deviceOptions } from '#options';
import { shapeOf } from '#schemas';
import type { ChosenModel, OpenGenerator } from '#translation';

export const engineChoiceSchema = z.object(shapeOf(deviceOptions));

/** Where a job runs. None of it is part of the job's identity. */
export type EngineChoice = z.input<typeof engineChoiceSchema>;

export async function findModel(name: string, adapter?: string): Promise<ChosenModel> {
  const manifest = { ...findManifest(name), ...(adapter !== undefined && { adapter }) };
  return { manifest, pinned: await pinModel(manifest) };
}

/** Opens models in this process. The engine is loaded with the first of them. */
export function generatorOpener({ device = 'auto', threads }: EngineChoice = {}): OpenGenerator {
  return async ({ pinned }, settings) => {
    const { openGenerator, resolveDevice } = await import('#engine');
    const resolved = await resolveDevice(device, settings.precision, pinned.parameters);
    return openGenerator(pinned, { device: resolved.device, precision: resolved.precision, threads });
  };
}
