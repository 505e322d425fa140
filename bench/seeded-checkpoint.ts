import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { elementsOf, readConfig, tensorShapes, type T5Config } from '#model';
import { writeSafetensors, type LazyTensor, type StoredType } from './safetensors-writer.js';

export interface SeededCheckpoint {
  /** The keys of config.json that differ from a ByT5's. */
  config: Record<string, unknown>;
  dtype?: StoredType;
  shards?: number;
  seed?: string;
  /** May change a tensor's values before they are written. */
  adjust?: (name: string, values: Float32Array, config: T5Config) => void;
}

export const byt5Shapes = {
  small: { d_model: 1472, d_ff: 3584, num_heads: 6, num_layers: 12, num_decoder_layers: 4 },
  base: { d_model: 1536, d_ff: 3968, num_heads: 12, num_layers: 18, num_decoder_layers: 6 },
  xl: { d_model: 2560, d_ff: 6720, num_heads: 32, num_layers: 36, num_decoder_layers: 12 },
};

const byt5 = {
  model_type: 't5',
  architectures: ['T5ForConditionalGeneration'],
  tokenizer_class: 'ByT5Tokenizer',
  vocab_size: 384,
  d_kv: 64,
  feed_forward_proj: 'gated-gelu',
  tie_word_embeddings: false,
  decoder_start_token_id: 0,
  pad_token_id: 0,
  eos_token_id: 1,
};

/** Writes a Hugging Face folder with random weights at T5's initial scales, the same on every machine. */
export function writeSeededCheckpoint(folder: string, options: SeededCheckpoint): void {
  const { dtype, shards = 1, seed = '', adjust } = options;
  const saved = { ...byt5, ...options.config };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'config.json'), JSON.stringify(saved));
  writeFileSync(join(folder, 'tokenizer_config.json'), JSON.stringify({ tokenizer_class: saved.tokenizer_class }));

  const { config } = readConfig(folder);
  const shapes = tensorShapes(config);
  if (!config.scaleOutput) shapes.set('lm_head.weight', [config.vocabSize, config.dModel]);
  const tensors = [...shapes].map(([name, shape]) => ({
    name,
    shape,
    values() {
      const values = name.includes('layer_norm')
        ? new Float32Array(config.dModel).fill(1)
        : seededValues(seed + name, elementsOf(shape), initialDeviation(name, shape, config));
      adjust?.(name, values, config);
      return values;
    },
  }));
  if (shards === 1) writeSafetensors(join(folder, 'model.safetensors'), tensors, dtype);
  else writeShards(folder, tensors, shards, dtype);
}

function writeShards(folder: string, tensors: LazyTensor[], shards: number, dtype?: StoredType): void {
  const padded = (count: number) => String(count).padStart(5, '0');
  const weightMap: Record<string, string> = {};
  for (let shard = 0; shard < shards; shard++) {
    const file = `model-${padded(shard + 1)}-of-${padded(shards)}.safetensors`;
    const part = tensors.filter((_, i) => i % shards === shard);
    writeSafetensors(join(folder, file), part, dtype);
    for (const { name } of part) weightMap[name] = file;
  }
  writeFileSync(join(folder, 'model.safetensors.index.json'), JSON.stringify({ metadata: {}, weight_map: weightMap }));
}

function initialDeviation(name: string, [, inputs]: number[], { dModel, dKv }: T5Config): number {
  if (name === 'shared.weight' || name === 'lm_head.weight') return 1;
  if (name.includes('relative_attention_bias')) return 1 / Math.sqrt(dModel);
  // T5 does not scale attention: the queries start small instead.
  return 1 / Math.sqrt(name.endsWith('.q.weight') ? inputs * dKv : inputs);
}

/** Uniform values around 0, from a xorshift stream: several times quicker than normal ones, and exact everywhere. */
export function seededValues(seed: string, count: number, deviation: number): Float32Array {
  const values = new Float32Array(count);
  const scale = (deviation * Math.sqrt(3)) / 2 ** 31;
  let state = createHash('sha256').update(seed).digest().readInt32LE() | 1;
  for (let i = 0; i < count; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    values[i] = state * scale;
  }
  return values;
}
