import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TrainingSettings } from '#schemas';
import { learnTokenizer } from './vocabulary.js';

type NewModel = Extract<TrainingSettings['base'], { config: unknown }>;

/** The shapes that `--new` names. */
export const newModels: Partial<Record<string, Record<string, unknown>>> = {
  tiny: { d_model: 128, d_kv: 32, d_ff: 256, num_heads: 4, num_layers: 3, num_decoder_layers: 2 },
  small: { d_model: 384, d_kv: 64, d_ff: 1024, num_heads: 6, num_layers: 6, num_decoder_layers: 4 },
  base: { d_model: 768, d_kv: 64, d_ff: 2048, num_heads: 12, num_layers: 12, num_decoder_layers: 6 },
};

export const newT5 = {
  model_type: 't5',
  architectures: ['T5ForConditionalGeneration'],
  feed_forward_proj: 'gated-gelu',
  tie_word_embeddings: true,
};

/** A small corpus has too few examples of rare pieces to learn them. New words come at about the square root of its size. */
function subwordsFor(texts: string[]): number {
  const characters = texts.reduce((sum, { length }) => sum + length, 0);
  return Math.min(32_000, Math.round(400 + Math.sqrt(characters)));
}

/** Writes a new model's folder, but for its weights. With `bytes` its tokens are ByT5's. */
export async function writeBlankModel(path: string, { config, vocabulary }: NewModel, texts: string[]) {
  const tokenizer = vocabulary === 'bytes' ? undefined : learnTokenizer(texts, vocabulary ?? subwordsFor(texts));
  const tokenizer_class = tokenizer ? 'PreTrainedTokenizerFast' : 'ByT5Tokenizer';
  const tokens = {
    vocab_size: tokenizer?.model.vocab.length ?? 384,
    pad_token_id: 0,
    eos_token_id: 1,
    // M2M100 gives the padding token no position, so it starts with the end token.
    decoder_start_token_id: config.model_type === 'm2m_100' ? 1 : 0,
  };
  const files = {
    'config.json': { ...config, ...tokens, tokenizer_class },
    'tokenizer_config.json': {
      tokenizer_class,
      ...(tokenizer && {
        pad_token: '<pad>',
        eos_token: '</s>',
        unk_token: '<unk>',
        model_input_names: ['input_ids', 'attention_mask'],
      }),
    },
    ...(tokenizer && { 'tokenizer.json': tokenizer }),
  };
  await mkdir(path);
  for (const [name, content] of Object.entries(files))
    await writeFile(join(path, name), JSON.stringify(content, null, 1));
}
