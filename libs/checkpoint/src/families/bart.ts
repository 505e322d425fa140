import { z } from 'zod';
import { parseInput } from '#errors';
import { activation, endToken, size, token } from './fields.js';
import type { Architecture, ModelSpec, Part } from './spec.js';

interface Variant {
  norms: Omit<ModelSpec['norms'], 'type'>;
  positions(dModel: number, padToken: number): { first: number; periods?: number };
  /** Where its Transformers class has other defaults than BART's. */
  defaults?: object;
}

export const bartVariants = {
  bart: { norms: { before: false, embedding: true, last: false }, positions: () => ({ first: 2 }) },
  mbart: { norms: { before: true, embedding: true, last: true }, positions: () => ({ first: 2 }) },
  marian: {
    norms: { before: false, embedding: false, last: false },
    positions: (dModel) => ({ first: 0, periods: dModel / 2 }),
    defaults: { vocab_size: 58_101, decoder_start_token_id: 58_100, pad_token_id: 58_100, eos_token_id: 0 },
  },
  m2m_100: {
    norms: { before: true, embedding: false, last: true },
    positions: (dModel, padToken) => ({ first: padToken + 1, periods: dModel / 2 - 1 }),
    defaults: { vocab_size: 128_112, activation_function: 'relu', scale_embedding: true },
  },
} satisfies Record<string, Variant>;

const savedSchema = z
  .object({
    vocab_size: size.default(50_265),
    d_model: size.multipleOf(2).default(1024),
    max_position_embeddings: size.min(64).max(65_536).default(1024),
    encoder_layers: size.max(1024).default(12),
    decoder_layers: size.max(1024).default(12),
    encoder_attention_heads: size.default(16),
    decoder_attention_heads: size.default(16),
    encoder_ffn_dim: size.default(4096),
    decoder_ffn_dim: size.default(4096),
    activation_function: activation.default('gelu'),
    scale_embedding: z.boolean().default(false),
    tie_word_embeddings: z.boolean().default(true),
    share_encoder_decoder_embeddings: z.literal(true, 'Karum needs one vocabulary for both sides').optional(),
    decoder_start_token_id: token.default(2),
    pad_token_id: token.default(1),
    eos_token_id: endToken.default(2),
    forced_bos_token_id: token.optional(),
    bad_words_ids: z.array(z.array(token).min(1)).default([]),
    suppress_tokens: z.array(token).default([]),
  })
  .refine(
    (saved) =>
      saved.encoder_attention_heads === saved.decoder_attention_heads &&
      saved.encoder_ffn_dim === saved.decoder_ffn_dim,
    'Karum needs the same attention_heads and ffn_dim in the encoder and the decoder',
  )
  .refine((saved) => saved.d_model % saved.encoder_attention_heads === 0, 'd_model must be a multiple of the heads');

const modules = { self: 'self_attn', cross: 'encoder_attn' };
const feedForward: Partial<Record<Part, string>> = { in: 'fc1', out: 'fc2', norm: 'final_layer_norm' };
const stackModules = { finalNorm: 'layer_norm', embeddingNorm: 'layernorm_embedding', positions: 'embed_positions' };

/** BART, and the families that share its layers: mBART, Marian, and M2M100 with NLLB. */
export function describeBart(json: Record<string, unknown>, path: string, generation: object): Architecture {
  const variant: Variant = bartVariants[json.model_type as keyof typeof bartVariants];
  const given = [json, generation].flatMap((file) => Object.entries(file)).filter(([, value]) => value !== null);
  const saved = parseInput(savedSchema, { ...variant.defaults, ...Object.fromEntries(given) }, path);
  const { d_model: dModel, encoder_attention_heads: heads, eos_token_id: end } = saved;
  const banned = [...saved.bad_words_ids, ...saved.suppress_tokens.map((id) => [id])];
  const spec: ModelSpec = {
    vocabSize: saved.vocab_size,
    dModel,
    dKv: dModel / heads,
    dFf: saved.encoder_ffn_dim,
    heads,
    encoderLayers: saved.encoder_layers,
    decoderLayers: saved.decoder_layers,
    epsilon: 1e-5,
    activation: saved.activation_function,
    gated: false,
    norms: { type: 'layer', ...variant.norms },
    biases: true,
    embeddingScale: saved.scale_embedding ? Math.sqrt(dModel) : 1,
    attentionScale: (dModel / heads) ** -0.5,
    positions: {
      type: 'absolute',
      count: saved.max_position_embeddings,
      ...variant.positions(dModel, saved.pad_token_id),
    },
    scaleOutput: false,
    startToken: saved.decoder_start_token_id,
    endToken: end,
    padToken: saved.pad_token_id,
    forcedTokens: saved.forced_bos_token_id === undefined ? [] : [saved.forced_bos_token_id],
    bannedSequences: banned.filter((tokens) => tokens.join() !== String(end)),
  };
  return {
    spec,
    untied: !saved.tie_word_embeddings,
    needsPrompt: false,
    savedPrefix: 'model.',
    layerModule(stack, layer, sublayer, part) {
      const suffix = part === 'norm' ? '_layer_norm' : `.${part === 'o' ? 'out' : part}_proj`;
      return `${stack}.layers.${layer}.${sublayer === 'feedForward' ? feedForward[part] : modules[sublayer] + suffix}`;
    },
    stackModule: (stack, part) => `${stack}.${stackModules[part]}`,
  };
}
