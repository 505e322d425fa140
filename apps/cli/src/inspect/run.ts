import { fetchTokenizer, findManifest, pinModel } from '#checkpoint';
import type { RowOptions } from '#corpus';
import { InputError, parseInput } from '#errors';
import { jobOptionsSchema } from '#schemas';
import { inspect, type ModelReader } from '#labels';
import { presets } from '#text';
import { inspectionReport } from './report.js';

export interface InspectFlags extends RowOptions {
  model?: string;
  preset?: string;
  segmentBytes?: number;
  json?: boolean;
}

/** Reads rows as `karum translate` would with the same flags. */
async function readerOf({ model, preset, segmentBytes }: InspectFlags): Promise<ModelReader | undefined> {
  if (model === undefined) {
    if ((preset ?? segmentBytes) === undefined) return undefined;
    throw new InputError('--preset and --segment-bytes say how a model reads the file. Give --model too.');
  }
  const options = parseInput(jobOptionsSchema, { preset, segmentBytes }, 'options');
  const { resolveSettings, splitRow } = await import('#translation');
  const manifest = findManifest(model);
  const pinned = await pinModel(manifest);
  // Nothing is translated, so a model whose prompt is unknown will do.
  const settings = resolveSettings(options, [{ manifest: { preset: 'plain', ...manifest }, pinned }]);
  const tokenizer = await fetchTokenizer(pinned);
  return {
    normalize: presets[settings.preset].normalize,
    countSegments: (source) => splitRow(source, settings).length,
    isUnknown: (character) => tokenizer.unknownCharacters(character).length > 0,
  };
}

export async function runInspect(input: string, flags: InspectFlags): Promise<void> {
  const inspection = await inspect(input, flags, await readerOf(flags));
  console.log(flags.json ? JSON.stringify(inspection) : inspectionReport(inspection));
}
