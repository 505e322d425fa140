import { join } from 'node:path';
import { z } from 'zod';
import { InputError, parseInput } from '#errors';
import { readJson } from './json-file.js';

/** What the graph needs to know of a model, whichever T5 variant it is and whatever saved it. */
export interface T5Config {
  vocabSize: number;
  dModel: number;
  dKv: number;
  dFf: number;
  heads: number;
  encoderLayers: number;
  decoderLayers: number;
  buckets: number;
  maxDistance: number;
  epsilon: number;
  activation: 'relu' | 'gelu-tanh' | 'gelu' | 'silu';
  gated: boolean;
  /** UMT5: every block has its own relative bias, not only the first of each stack. */
  biasInEveryLayer: boolean;
  /** Whether the decoder's output is multiplied by dModel^-0.5 before the output layer. */
  scaleOutput: boolean;
  startToken: number;
  endToken: number;
}

// config.json leaves out what equals the default of its Transformers class.
const multilingual = { vocab: 250_112, dFf: 1024, layers: 8, heads: 6, feedForward: 'gated-gelu' };
const defaults = new Map([
  ['t5', { vocab: 32_128, dFf: 2048, layers: 6, heads: 8, feedForward: 'relu' }],
  ['mt5', multilingual],
  ['umt5', multilingual],
]);

const activations = new Map<string, T5Config['activation']>([
  ['relu', 'relu'],
  ['gelu', 'gelu'],
  ['gelu_new', 'gelu-tanh'],
  ['gelu_pytorch_tanh', 'gelu-tanh'],
  ['silu', 'silu'],
  ['swish', 'silu'],
]);

const size = z.int().positive();
const token = z.int().min(0);
const typeSchema = z.looseObject({ model_type: z.string().optional() });
const savedSchema = z.object({
  vocab_size: size.optional(),
  d_model: size.default(512),
  d_kv: size.default(64),
  d_ff: size.optional(),
  num_heads: size.optional(),
  num_layers: size.max(1024).optional(),
  num_decoder_layers: size.max(1024).nullish(),
  relative_attention_num_buckets: size.default(32),
  relative_attention_max_distance: size.default(128),
  layer_norm_epsilon: z.number().min(0).default(1e-6),
  feed_forward_proj: z.string().optional(),
  dense_act_fn: z.string().optional(),
  is_gated_act: z.boolean().optional(),
  tie_word_embeddings: z.boolean().optional(),
  scale_decoder_outputs: z.boolean().nullish(),
  decoder_start_token_id: token.nullish(),
  eos_token_id: z.union([token, z.tuple([token]).transform(([only]) => only)]).nullish(),
});

/** `untied` is true when config.json promises an output layer apart from the embedding. */
export function readConfig(folder: string): { config: T5Config; untied: boolean } {
  const path = join(folder, 'config.json');
  const json = readJson(typeSchema, path);
  const type = json.model_type ?? 'missing';
  const standard = defaults.get(type);
  if (!standard) {
    throw new InputError(
      `${path}: model_type is ${type}. Use a T5, T5 v1.1, Flan-T5, mT5, UMT5 or ByT5 model (t5, mt5 or umt5).`,
    );
  }
  const saved = parseInput(savedSchema, json, path);
  const feedForward = saved.feed_forward_proj ?? standard.feedForward;
  // `gated-gelu` alone stands for the tanh approximation.
  const named = saved.dense_act_fn ?? (feedForward === 'gated-gelu' ? 'gelu_new' : feedForward.replace('gated-', ''));
  const activation = activations.get(named);
  if (!activation) {
    const supported = [...activations.keys()].join(', ');
    throw new InputError(`${path}: the activation ${named} is not supported. Use a model with one of ${supported}.`);
  }
  const encoderLayers = saved.num_layers ?? standard.layers;
  const untied = saved.tie_word_embeddings === false;
  const config: T5Config = {
    vocabSize: saved.vocab_size ?? standard.vocab,
    dModel: saved.d_model,
    dKv: saved.d_kv,
    dFf: saved.d_ff ?? standard.dFf,
    heads: saved.num_heads ?? standard.heads,
    encoderLayers,
    decoderLayers: saved.num_decoder_layers ?? encoderLayers,
    buckets: saved.relative_attention_num_buckets,
    maxDistance: saved.relative_attention_max_distance,
    epsilon: saved.layer_norm_epsilon,
    activation,
    gated: saved.is_gated_act ?? feedForward.startsWith('gated-'),
    biasInEveryLayer: type === 'umt5',
    // Transformers 5 saves tie_word_embeddings as true for every model, and the scaling under its own key.
    scaleOutput: saved.scale_decoder_outputs ?? (type === 't5' && !untied),
    startToken: saved.decoder_start_token_id ?? 0,
    endToken: saved.eos_token_id ?? 1,
  };
  return { config, untied };
}
