import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { elementsOf, openCheckpoint, seededValues, tensorShapes } from '#checkpoint';
import { type LazyTensor, writeSafetensors } from '../../bench/safetensors-writer.js';
import { scratchFolder, tinyCheckpoint, type TinyName } from './checkpoints.js';

interface Case {
  base: TinyName;
  config: { r: number; target_modules: string[]; modules_to_save?: string[]; [key: string]: unknown };
  /** The rank that the configuration's patterns give a module. */
  rank?: (module: string) => number;
}

const linear = ['q', 'k', 'v', 'o', 'wi_0', 'wi_1', 'wo'];

const cases = {
  lora: { base: 'byt5', config: { r: 4, lora_alpha: 8, target_modules: ['q', 'v'] } },
  rslora: { base: 'odd-sizes', config: { r: 16, lora_alpha: 32, use_rslora: true, target_modules: linear } },
  'lora-patterns': {
    base: 'flan',
    config: {
      r: 4,
      lora_alpha: 4,
      target_modules: linear,
      rank_pattern: { 'EncDecAttention.q': 2, q: 7 },
      alpha_pattern: { '^decoder.block.1.*.wo': 24, o: 12 },
    },
    rank: (module) => (module.endsWith('EncDecAttention.q') ? 2 : module.endsWith('.q') ? 7 : 4),
  },
  'lora-saved-modules': {
    base: 't5',
    config: { r: 3, lora_alpha: 6, target_modules: ['k'], modules_to_save: ['lm_head', 'final_layer_norm'] },
  },
  'lora-tied-embedding': { base: 't5', config: { r: 2, lora_alpha: 8, target_modules: ['shared', 'lm_head'] } },
  'lora-untied-embedding': { base: 'flan', config: { r: 2, lora_alpha: 8, target_modules: ['shared', 'lm_head'] } },
  'lora-marian': { base: 'marian', config: { r: 4, lora_alpha: 8, target_modules: ['q_proj', 'out_proj', 'fc1'] } },
} satisfies Record<string, Case>;

export type TinyAdapterName = keyof typeof cases;
export const tinyAdapterNames = Object.keys(cases) as TinyAdapterName[];

/** Writes a seeded LoRA adapter as PEFT saves one, and its base model, into new folders. */
export function tinyAdapter(name: TinyAdapterName = 'lora', parent = scratchFolder()) {
  const { base, config, rank }: Case = cases[name];
  const folder = tinyCheckpoint(base, join(parent, 'model'));
  const adapterFolder = join(parent, 'adapter');
  const checkpoint = openCheckpoint(folder);
  const shapes = tensorShapes(checkpoint).set('lm_head.weight', checkpoint.shape('shared.weight'));
  const tensors: LazyTensor[] = [];
  for (const [weight, shape] of shapes) {
    if (!weight.endsWith('.weight')) continue;
    const module = weight.replace(/\.weight$/, '');
    const last = module.split('.').at(-1)!;
    const add = (suffix: string, size: number[], values = seededValues(module + suffix, elementsOf(size), 0.04)) =>
      tensors.push({
        name: `base_model.model.${checkpoint.needsPrompt ? '' : 'model.'}${module}.${suffix}`,
        shape: size,
        values: () => values,
      });
    if (config.modules_to_save?.includes(last)) {
      const noise = seededValues(module, elementsOf(shape), 0.2);
      const original = checkpoint.read(checkpoint.has(weight) ? weight : 'shared.weight');
      add(
        'weight',
        shape,
        original.map((value, i) => value * (1 + noise[i])),
      );
    }
    if (!config.target_modules.includes(last)) continue;
    const r = rank?.(module) ?? config.r;
    const [rows, columns] = shape;
    add(module === 'shared' ? 'lora_embedding_A' : 'lora_A.weight', [r, module === 'shared' ? rows : columns]);
    add(module === 'shared' ? 'lora_embedding_B' : 'lora_B.weight', [module === 'shared' ? columns : rows, r]);
  }
  checkpoint.close();
  mkdirSync(adapterFolder);
  writeSafetensors(join(adapterFolder, 'adapter_model.safetensors'), tensors);
  const saved = { peft_type: 'LORA', task_type: 'SEQ_2_SEQ_LM', ...config };
  writeFileSync(join(adapterFolder, 'adapter_config.json'), JSON.stringify(saved));
  return { folder, adapterFolder };
}
