import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { type SeededCheckpoint, writeSeededCheckpoint } from '../../bench/seeded-checkpoint.js';
import { sentencePieceModel } from '../../bench/sentencepiece-writer.js';
import { characters, familyCases, type FamilyName, pairs, writeFamily } from './families.js';
import { makeTalkative } from './talkative-weights.js';

const tiny = { d_model: 32, d_kv: 8, d_ff: 64, num_heads: 4, num_layers: 2, num_decoder_layers: 2 };
const tied = { feed_forward_proj: 'relu', tie_word_embeddings: true };
const savedBy5 = { transformers_version: '5.0.0', tie_word_embeddings: true };

const cases = {
  t5: { config: tied },
  flan: { config: { dense_act_fn: 'gelu_new', is_gated_act: true } },
  mt5: { config: { model_type: 'mt5', architectures: undefined, tokenizer_class: 'T5Tokenizer' } },
  umt5: { config: { model_type: 'umt5', architectures: undefined } },
  'umt5-tied': { config: { model_type: 'umt5', architectures: undefined, tie_word_embeddings: true } },
  byt5: { config: { num_layers: 3 } },
  'transformers5-tied': { config: { ...tied, ...savedBy5, scale_decoder_outputs: true } },
  'transformers5-untied': { config: { ...savedBy5, scale_decoder_outputs: false } },
  // These two also cover the rarer activations.
  float16: { config: { feed_forward_proj: 'gelu' }, dtype: 'F16' },
  bfloat16: { config: { feed_forward_proj: 'gated-silu' }, dtype: 'BF16' },
  sharded: { config: {}, shards: 3 },
  'odd-sizes': { config: { d_model: 20, d_ff: 37, num_heads: 3, num_layers: 3, num_decoder_layers: 1 } },
} satisfies Record<string, SeededCheckpoint>;

export type TinyName = keyof typeof cases | FamilyName;
export const tinyNames = Object.keys({ ...cases, ...familyCases }) as TinyName[];

const scratch: string[] = [];
// The recording scripts load this file outside any test.
if (process.env.VITEST) afterAll(() => scratch.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A new empty folder, removed after the test file. */
export function scratchFolder(): string {
  scratch.push(mkdtempSync(join(tmpdir(), 'karum-models-')));
  return scratch.at(-1)!;
}

/**
 * Writes a tiny seeded model into a new folder, which the caller may change. The T5s use the byte tokenizer except
 * `mt5`, which has only a spiece.model. Their outputs are printable ASCII and end after some 10 to 30 tokens.
 */
export function tinyCheckpoint(name: TinyName = 'byt5', folder = scratchFolder()): string {
  if (name in familyCases) {
    writeFamily(name as FamilyName, folder);
    return folder;
  }
  const options = cases[name as keyof typeof cases];
  const config = { ...tiny, ...options.config };
  writeSeededCheckpoint(folder, { ...options, config, seed: name, adjust: makeTalkative });
  // Printable characters have the ids that they have in ByT5; the other ids are pairs of letters.
  const pieces = ['<pad>', '</s>', '<unk>', ...pairs.slice(0, 32), ...characters, ...pairs.slice(32, 186)];
  if (name === 'mt5') writeFileSync(join(folder, 'spiece.model'), sentencePieceModel(pieces));
  return folder;
}
