import { z } from 'zod';
import { parseInput } from '#errors';
import type { Aligner } from '#labels';
import { modelOptions } from '#options';
import { shapeOf } from '#schemas';
import { presets } from '#text';
import { promptOf, withLanguages } from '#translation';
import { engineChoiceSchema, findModel } from '../engine.js';

const optionsSchema = z.object({
  model: z.string().min(1),
  adapter: z.string().min(1).optional(),
  ...shapeOf(modelOptions),
  ...engineChoiceSchema.shape,
});

export type RaterOptions = z.input<typeof optionsSchema> & { signal?: AbortSignal };

/** Lends a model that rates pairs, asked exactly as it is asked to translate. It is loaded when it is first used. */
export async function withRater<T>(given: RaterOptions, use: (rater: Aligner) => Promise<T>): Promise<T> {
  const options = parseInput(optionsSchema, given, 'options');
  const model = await withLanguages(await findModel(options.model, options.adapter), options);
  const { preset: presetName, ...prompt } = promptOf(model, options);
  const { openGenerator, resolveDevice } = await import('#engine');
  const { device, precision } = await resolveDevice(options.device, options.precision, model.pinned.parameters);
  let opening: ReturnType<typeof openGenerator> | undefined;
  const open = () => (opening ??= openGenerator(model.pinned, { device, precision, threads: options.threads }));
  try {
    return await use({
      presetName,
      segmentBytes: model.manifest.segmentBytes ?? presets[presetName].segmentBytes,
      rate: async (pairs) => (await open()).rate({ ...prompt, pairs, signal: given.signal }),
    });
  } finally {
    await (await opening?.catch(() => undefined))?.close();
  }
}
