import { join } from 'node:path';
import { z } from 'zod';
import { InputError, parseInput } from '#errors';
import { adapterConfigFile } from '../weights/files.js';
import { readJson } from '../json-file.js';

export interface AdapterConfig {
  rankOf(module: string): number;
  /** What the product of a module's two matrices is multiplied by. */
  scaleOf(module: string): number;
  /** Whether PEFT trained a whole copy of a module (`modules_to_save`). */
  isCopied(module: string): boolean;
}

/** Options under which an adapter is more than a sum of two thin matrices' product and the weight. */
const variants = {
  use_dora: 'DoRA',
  use_qalora: 'QA-LoRA',
  alora_invocation_tokens: 'activated LoRA',
  use_bdlora: 'BD-LoRA',
  kasa_config: 'KaSA',
  monteclora_config: 'MonteCLoRA',
  arrow_config: 'Arrow',
  layer_replication: 'layer replication',
  trainable_token_indices: 'trainable tokens',
  target_parameters: 'LoRA on parameters',
  lora_bias: 'LoRA with a bias',
};

/** Initialisations that leave the base weights alone. After any other, the adapter may not fit the published ones. */
const safeStarts: unknown[] = [undefined, null, true, false, 'gaussian', 'eva', 'orthogonal', 'mica', 'nora'];

const rank = z.int().positive();
const loraSchema = z.object({
  r: rank.default(8),
  lora_alpha: z.number().default(8),
  use_rslora: z.boolean().default(false),
  rank_pattern: z.record(z.string(), rank).nullish(),
  alpha_pattern: z.record(z.string(), z.number()).nullish(),
  modules_to_save: z.array(z.string()).nullish(),
});

export function readAdapterConfig(folder: string): AdapterConfig {
  const path = join(folder, adapterConfigFile);
  const json = readJson(z.looseObject({ peft_type: z.string() }), path);
  const start = json.init_lora_weights;
  const kind =
    (json.peft_type === 'LORA' ? undefined : json.peft_type) ??
    Object.entries(variants).find(([option]) => json[option])?.[1] ??
    (safeStarts.includes(start) ? undefined : JSON.stringify(start));
  if (kind) {
    throw new InputError(
      `${folder} is a ${kind} adapter, and only plain LoRA and rsLoRA can be merged. If PEFT can merge it, ` +
        `save the result of merge_and_unload() and use that folder as the model.`,
    );
  }
  const saved = parseInput(loraSchema, json, path);
  const rankOf = (module: string) => firstMatch(saved.rank_pattern, module) ?? saved.r;
  return {
    rankOf,
    scaleOf: (module) =>
      (firstMatch(saved.alpha_pattern, module) ?? saved.lora_alpha) / rankOf(module) ** (saved.use_rslora ? 0.5 : 1),
    isCopied: (module) => saved.modules_to_save?.some((ending) => module.endsWith(ending)) ?? false,
  };
}

/** PEFT reads each key as a regular expression for the last parts of a module's name. */
function firstMatch(patterns: Record<string, number> | null | undefined, module: string): number | undefined {
  return Object.entries(patterns ?? {}).find(([key]) => new RegExp(`^(.*\\.)?(${key})$`).test(module))?.[1];
}
