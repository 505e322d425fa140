import { z } from 'zod';
import type { OpenGenerator } from '#translation';

export const engineChoiceSchema = z.object({
  device: z.enum(['auto', 'cpu', 'cuda', 'webgpu']).default('auto'),
  threads: z.int().min(1).max(1024).optional(),
});

/** Where a job runs. None of it is part of the job's identity. */
export type EngineChoice = z.input<typeof engineChoiceSchema>;

/** Opens models in this process. The engine is loaded with the first of them. */
export function generatorOpener({ device = 'auto', threads }: EngineChoice = {}): OpenGenerator {
  return async ({ pinned }, settings) => {
    const { openGenerator, resolveDevice } = await import('#engine');
    const resolved = await resolveDevice(device, settings.precision, pinned.parameters);
    return openGenerator(pinned, { device: resolved.device, precision: resolved.precision, threads });
  };
}
