import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  outputBias,
  outputLayer,
  type LazyTensor,
  readConfig,
  seededValues,
  seededCheckpoint,
  type ModelSpec,
} from '#checkpoint';
import { type StoredType, writeSafetensors } from './safetensors-writer.js';

export interface SeededCheckpoint {
  /** The keys of config.json that differ from a ByT5's, or all of another family's. */
  config: Record<string, unknown>;
  dtype?: StoredType;
  shards?: number;
  seed?: string;
  /** May change a tensor's values before they are written. */
  adjust?: (name: string, values: Float32Array, spec: ModelSpec) => void;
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

/** Writes a Hugging Face folder with seeded random weights. */
export function writeSeededCheckpoint(folder: string, options: SeededCheckpoint): void {
  const { dtype, shards = 1, seed = '', adjust } = options;
  const isT5 = ((options.config.model_type as string | undefined) ?? 't5').endsWith('t5');
  const saved: Record<string, unknown> = { ...(isT5 && byt5), ...options.config };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'config.json'), JSON.stringify(saved));
  writeFileSync(join(folder, 'tokenizer_config.json'), JSON.stringify({ tokenizer_class: saved.tokenizer_class }));

  const checkpoint = seededCheckpoint(readConfig(folder), seed);
  const tensors = checkpoint.names.map((name) => ({
    name: isT5 || name === outputLayer ? name : `model.${name}`,
    shape: checkpoint.shape(name),
    values() {
      const values = checkpoint.read(name);
      adjust?.(name, values, checkpoint.spec);
      return values;
    },
  }));
  const { vocabSize } = checkpoint.spec;
  if (!isT5 && saved.model_type !== 'm2m_100')
    tensors.push({ name: outputBias, shape: [1, vocabSize], values: () => seededValues(seed, vocabSize, 0.5) });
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
