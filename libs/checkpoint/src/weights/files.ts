import { z } from 'zod';
import { InputError } from '#errors';

export const singleFile = 'model.safetensors';
export const indexFile = 'model.safetensors.index.json';
export const adapterConfigFile = 'adapter_config.json';
export const adapterWeightsFile = 'adapter_model.safetensors';

/** An index, read as the names of its shards. */
export const indexSchema = z
  .object({ weight_map: z.record(z.string(), z.string().regex(/^[^/\\]+$/, 'a shard must lie beside the index')) })
  .transform((index) => [...new Set(Object.values(index.weight_map))].sort());

/** Refuses a listing that is no usable checkpoint. `place` names it in the message. */
export function checkModelFiles(names: string[], place: string): void {
  const hasWeights = names.includes(singleFile) || names.includes(indexFile);
  if (!hasWeights && names.includes(adapterConfigFile)) {
    throw new InputError(`${place} is a LoRA adapter. Pass it as --adapter, and its base model as --model.`);
  }
  if (!names.includes('config.json')) {
    throw new InputError(`${place} has no config.json. Name the folder that holds config.json and ${singleFile}.`);
  }
  if (hasWeights) return;
  if (names.some((name) => /^pytorch_model.*\.bin$/.test(name))) {
    throw new InputError(
      `${place} has its weights only as a PyTorch pickle, which can run code when read. If you trust it, save it as ` +
        `safetensors in Python, with AutoModelForSeq2SeqLM.from_pretrained(MODEL).save_pretrained(FOLDER) and ` +
        `AutoTokenizer.from_pretrained(MODEL).save_pretrained(FOLDER), and use that folder.`,
    );
  }
  throw new InputError(`${place} has neither ${singleFile} nor ${indexFile}. Copy the model's whole folder.`);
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
        `a pickled adapter_model.bin is not read.`,
    );
  }
}
