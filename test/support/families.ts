import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ModelSpec, seededValues } from '#checkpoint';
import { writeSeededCheckpoint } from '../../bench/seeded-checkpoint.js';
import { sentencePieceModel } from '../../bench/sentencepiece-writer.js';

const letters = '▁etaoinshrdlucm';
export const pairs = Array.from(letters).flatMap((first) => Array.from(letters.slice(1), (second) => first + second));
export const characters = Array.from({ length: 95 }, (_, i) => (i === 0 ? '▁' : String.fromCharCode(32 + i)));
const subwords = [...pairs.slice(0, 150), ...characters];

const numbered = (pieces: string[]) => JSON.stringify(Object.fromEntries(pieces.map((piece, id) => [piece, id])));
const model = (algorithm: 'unigram' | 'bpe', pieces = subwords) =>
  sentencePieceModel(['<unk>', '<s>', '</s>', ...pieces], algorithm);
const controls = ['<s>', '<pad>', '</s>', '<unk>'];
const inBytes = (piece: string) => piece.replace('▁', 'Ġ');
const nllbCodes = ['eng_Latn', 'deu_Latn', 'zho_Hans', 'zho_Hant'];
const nllbSettings = {
  tokenizer_class: 'NllbTokenizer',
  additional_special_tokens: nllbCodes,
  added_tokens_decoder: Object.fromEntries(
    nllbCodes.map((content, i) => [249 + i, { content, special: true, normalized: false }]),
  ),
};

interface Case {
  config: Record<string, unknown>;
  files: Record<string, string | Uint8Array>;
  /** The model's own codes. */
  pair?: { from?: string; to?: string };
}

export const familyCases = {
  marian: {
    config: { model_type: 'marian', vocab_size: 250, activation_function: 'swish', scale_embedding: true },
    files: {
      'source.spm': model('unigram', subwords.slice(20)),
      'target.spm': model('unigram'),
      'vocab.json': numbered(['</s>', '<unk>', '>>deu<<', '>>cmn_Hant<<', ...subwords.toReversed(), '<pad>']),
      'generation_config.json': JSON.stringify({
        decoder_start_token_id: 249,
        pad_token_id: 249,
        eos_token_id: 0,
        // Enough that searches meet them.
        bad_words_ids: [[249], ...Array.from({ length: 40 }, (_, i) => [5 * i + 4])],
      }),
    },
    pair: { to: 'deu' },
  },
  bart: {
    config: {
      model_type: 'bart',
      vocab_size: 250,
      forced_bos_token_id: 0,
      bad_words_ids: pairs.map((_, i) => [4 + i, 4 + i]),
    },
    files: {
      'vocab.json': numbered([...controls, ...subwords.map(inBytes), '<mask>']),
      'merges.txt': ['#version: 0.2', ...pairs.slice(0, 150).map((pair) => inBytes(`${pair[0]} ${pair[1]}`)), ''].join(
        '\n',
      ),
    },
  },
  mbart: {
    config: {
      model_type: 'mbart',
      vocab_size: 302,
      scale_embedding: true,
      decoder_start_token_id: 2,
      tokenizer_class: 'MBart50Tokenizer',
    },
    files: { 'sentencepiece.bpe.model': model('unigram') },
    pair: { from: 'en_XX', to: 'de_DE' },
  },
  m2m100: {
    config: { model_type: 'm2m_100', vocab_size: 357 },
    files: { 'sentencepiece.bpe.model': model('bpe'), 'vocab.json': numbered([...controls, ...subwords.toReversed()]) },
    pair: { from: 'en', to: 'de' },
  },
  nllb: {
    config: { model_type: 'm2m_100', vocab_size: 256 },
    files: { 'sentencepiece.bpe.model': model('bpe'), 'tokenizer_config.json': JSON.stringify(nllbSettings) },
    pair: { from: 'eng_Latn', to: 'deu_Latn' },
  },
} satisfies Record<string, Case>;

export type FamilyName = keyof typeof familyCases;

/** Makes every tensor count in the logits, biases too, and gives the end token a chance at each step. */
function liven(name: string, values: Float32Array, { dModel, embeddingScale, endToken, padToken }: ModelSpec): void {
  const noise = seededValues(`lively ${name}`, values.length, 1);
  const set = (value: (i: number) => number) => values.forEach((_, i) => (values[i] = value(i)));
  if (name.endsWith('.bias')) set((i) => 0.1 * noise[i]);
  // With signs that alternate, a tied model does not just repeat its last token.
  else if (/norm/.test(name))
    set((i) => (1 + 0.15 * noise[i]) * (/^decoder\.(layer_norm|layers\.1\.final)/.test(name) && i % 2 ? -1 : 1));
  else if (/q_proj|embed_positions/.test(name)) set((i) => 2 * values[i]);
  else if (name === 'shared.weight') {
    const gain = (token: number) => (token === endToken ? 2 : token === padToken ? 0 : 1);
    set((i) => values[i] * (embeddingScale > 1 ? 1.5 : 2) * gain(Math.floor(i / dModel)));
  }
}

/** Writes a tiny seeded model with its family's own kind of tokenizer. */
export function writeFamily(name: FamilyName, folder: string): void {
  const sizes = { layers: 2, attention_heads: 4, ffn_dim: 64 };
  const ofStacks = Object.entries(sizes).flatMap(([key, size]) => [
    [`encoder_${key}`, size],
    [`decoder_${key}`, size],
  ]);
  const { config, files }: Case = familyCases[name];
  const tokens = name === 'marian' && { decoder_start_token_id: 249, pad_token_id: 249 };
  const saved = { d_model: 32, max_position_embeddings: 200, ...Object.fromEntries(ofStacks), ...tokens, ...config };
  writeSeededCheckpoint(folder, { config: saved, seed: name, adjust: liven });
  for (const [file, content] of Object.entries(files)) writeFileSync(join(folder, file), content);
}
