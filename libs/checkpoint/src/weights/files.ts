import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '#errors';
import { readJson } from '../json-file.js';

/** The formats of weights, the preferred one first. Each is one file, or an index and its shards. */
const formats = [
  { single: 'model.safetensors', shard: /^(?!adapter_model\.safetensors$).*\.safetensors$/ },
  { single: 'pytorch_model.bin', shard: /^pytorch_model.*\.bin$/ },
];

/** A listing's weights: one file, or an index and then what may be its shards. */
export function weightFiles(names: string[]): string[] {
  for (const { single, shard } of formats) {
    const index = `${single}.index.json`;
    if (names.includes(single)) return [single];
    if (names.includes(index)) return [index, ...names.filter((name) => shard.test(name)).sort()];
  }
  return [];
}

/** The files in a folder that hold its tensors. */
export function shardsIn(folder: string, names: string[]): string[] {
  const [first] = weightFiles(names);
  return first.endsWith('.json') ? readJson(indexSchema, join(folder, first)) : [first];
}

export const adapterConfigFile = 'adapter_config.json';
export const adapterWeightsFile = 'adapter_model.safetensors';

/** An index, read as the names of its shards. */
const indexSchema = z
  .object({ weight_map: z.record(z.string(), z.string().regex(/^[^/\\]+$/, 'a shard must lie beside the index')) })
  .transform((index) => [...new Set(Object.values(index.weight_map))].sort());

/** Refuses a listing that is no usable checkpoint. `place` names it in the message. */
export function checkModelFiles(names: string[], place: string): void {
  const hasWeights = weightFiles(names).length > 0;
  if (!hasWeights && names.includes(adapterConfigFile)) {
    throw new InputError(`${place} is a LoRA adapter. Pass it as --adapter, and its base model as --model.`);
  }
  if (!names.includes('config.json')) {
    throw new InputError(`${place} has no config.json. Name the folder that holds config.json and the weights.`);
  }
  if (hasWeights) return;
  throw new InputError(
    `${place} has neither model.safetensors nor pytorch_model.bin, whole or in shards. Copy the model's whole folder.`,
  );
}

export function checkShards(shards: string[], names: string[], place: string): void {
  const missing = shards.find((shard) => !names.includes(shard));
  if (missing) throw new InputError(`${place} lacks ${missing}, which its index lists. Copy every shard.`);
}

export function checkAdapterFiles(names: string[], place: string): void {
  if (!names.includes(adapterConfigFile)) {
    throw new InputError(`${place} has no ${adapterConfigFile}. Name the folder that PEFT saved the adapter in.`);
  }
  if (!names.includes(adapterWeightsFile)) {
    throw new InputError(
      `${place} has no ${adapterWeightsFile}. Save the adapter with save_pretrained(FOLDER, safe_serialization=True); ` +
        `adapter_model.bin is not read.`,
    );
  }
}
