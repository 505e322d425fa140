import { z } from 'zod';
import { parseInput } from '#errors';
import { activation, endToken, size, token } from './fields.js';
import type { Architecture, ModelSpec, Part } from './spec.js';

// config.json leaves out what equals the default of its Transformers class.
const t5Defaults = { vocab_size: 32_128, d_ff: 2048, num_layers: 6, num_heads: 8, feed_forward_proj: 'relu' };
const mt5Defaults = { vocab_size: 250_112, d_ff: 1024, num_layers: 8, num_heads: 6, feed_forward_proj: 'gated-gelu' };

const savedSchema = z.object({
  transformers_version: z.string().nullish(),
  vocab_size: size,
  d_model: size.default(512),
  d_kv: size.default(64),
  d_ff: size,
  num_heads: size,
  num_layers: size.max(1024),
  num_decoder_layers: size.max(1024).nullish(),
  relative_attention_num_buckets: size.default(32),
  relative_attention_max_distance: size.max(65_536).default(128),
  layer_norm_epsilon: z.number().min(0).default(1e-6),
  feed_forward_proj: z.string(),
  dense_act_fn: z.string().optional(),
  is_gated_act: z.boolean().optional(),
  tie_word_embeddings: z.boolean().optional(),
  scale_decoder_outputs: z.boolean().nullish(),
  decoder_start_token_id: token.nullish(),
  eos_token_id: endToken.nullish(),
});

/** T5, T5 v1.1, Flan-T5, ByT5, mT5 and UMT5. */
export function describeT5(json: Record<string, unknown>, path: string): Architecture {
  const type = json.model_type;
  const saved = parseInput(savedSchema, { ...(type === 't5' ? t5Defaults : mt5Defaults), ...json }, path);
  const feedForward = saved.feed_forward_proj;
  // `gated-gelu` alone stands for the tanh approximation.
  const named = saved.dense_act_fn ?? (feedForward === 'gated-gelu' ? 'gelu_new' : feedForward.replace('gated-', ''));
  const untied = saved.tie_word_embeddings === false;
  // Transformers 4 scales the output of a tied model. Version 5 calls every model tied, and then has T5 and UMT5 save
  // the scaling under its own key, but for 5.0 to 5.3, which scale every UMT5. It never scales an mT5.
  const isTiedMt5 = saved.tie_word_embeddings === true && Number.parseInt(saved.transformers_version ?? '4') < 5;
  const { relative_attention_num_buckets: buckets, relative_attention_max_distance: maxDistance } = saved;
  const spec: ModelSpec = {
    vocabSize: saved.vocab_size,
    dModel: saved.d_model,
    dKv: saved.d_kv,
    dFf: saved.d_ff,
    heads: saved.num_heads,
    encoderLayers: saved.num_layers,
    decoderLayers: saved.num_decoder_layers ?? saved.num_layers,
    epsilon: saved.layer_norm_epsilon,
    activation: parseInput(activation, named, path),
    gated: saved.is_gated_act ?? feedForward.startsWith('gated-'),
    norms: { type: 'rms', before: true, embedding: false, last: true },
    biases: false,
    embeddingScale: 1,
    attentionScale: 1,
    positions: { type: 'relative', buckets, maxDistance, inEveryLayer: type === 'umt5' },
    scaleOutput: saved.scale_decoder_outputs ?? (type === 'mt5' ? isTiedMt5 : !untied),
    startToken: saved.decoder_start_token_id ?? 0,
    endToken: saved.eos_token_id ?? 1,
    padToken: saved.decoder_start_token_id ?? 0,
    forcedTokens: [],
    bannedSequences: [],
  };
  const sublayers = { self: 'SelfAttention', cross: 'EncDecAttention', feedForward: 'DenseReluDense' };
  const dense = { in: spec.gated ? 'wi_0' : 'wi', linear: 'wi_1', out: 'wo' };
  const parts: Partial<Record<Part, string>> = { ...dense, relativeBias: 'relative_attention_bias' };
  return {
    spec,
    untied,
    needsPrompt: true,
    savedPrefix: '',
    layerModule(stack, layer, sublayer, part) {
      const place = { self: 0, cross: 1, feedForward: stack === 'encoder' ? 1 : 2 }[sublayer];
      const name = part === 'norm' ? 'layer_norm' : `${sublayers[sublayer]}.${parts[part] ?? part}`;
      return `${stack}.block.${layer}.layer.${place}.${name}`;
    },
    stackModule: (stack) => `${stack}.final_layer_norm`,
  };
}
