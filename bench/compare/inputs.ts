import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { collect, openPairs, openRows } from '#corpus';
import { seededValues } from '#checkpoint';
import { makeWhole } from '#store';
import { byt5Shapes, writeSeededCheckpoint } from '../seeded-checkpoint.js';
import { sentencePieceModel } from '../sentencepiece-writer.js';
import { flags, Skipped, workPath } from './context.js';

export interface Example {
  source: string;
  reference?: string;
}

export function dataPath(name: string): string {
  if (!flags.data) throw new Skipped('needs --data');
  return join(flags.data, name);
}

const lines = (name: string) => readFileSync(dataPath(name), 'utf8').trimEnd().split(/\r?\n/);

export function news(): Example[] {
  const german = lines('news/de.txt');
  return lines('news/en.txt').map((source, i) => ({ source, reference: german[i] }));
}

export async function sentences(set: 'dev' | 'train'): Promise<Example[]> {
  const pairs = await collect(await openPairs(dataPath(`akkadian/sentences-${set}.csv`)));
  return pairs.map(({ source, translation }) => ({ source, reference: translation }));
}

export async function tablets(): Promise<Example[]> {
  const rows = await collect(await openRows(dataPath('akkadian/published_texts.csv')));
  return rows.map(({ text }) => ({ source: text }));
}

export function germanPools(): { candidates: string[]; reference: string }[] {
  return lines('pools/german.jsonl').map((line) => JSON.parse(line) as { candidates: string[]; reference: string });
}

/** `count` of the items, evenly spread. */
export function spread<T>(items: T[], count: number): T[] {
  const n = Math.min(count, items.length);
  return Array.from({ length: n }, (_, i) => items[Math.floor((i * items.length) / n)]);
}

/** The text without about one word in eight, so that many distinct texts come from few. */
export function thinned(text: string, seed: number): string {
  const words = text.split(' ');
  const values = seededValues(String(seed), words.length, 1);
  return words.filter((_, i) => i === 0 || values[i] < 1.3).join(' ');
}

/** Sources of 255 letters, which the end token makes 256. */
export function randomSources(count: number): Example[] {
  const letters = (i: number) => seededValues(`source ${i}`, 255, 7).map((value) => 110 + value);
  return Array.from({ length: count }, (_, i) => ({ source: String.fromCharCode(...letters(i)) }));
}

export async function shapedModel(shape: keyof typeof byt5Shapes): Promise<string> {
  const folder = workPath(`byt5-${shape}-shape`);
  const dtype = shape === 'xl' ? 'BF16' : 'F32';
  // At T5's initial scale the output layer's logits are so far apart that all samples agree, and Karum, which
  // computes a shared prefix once, would have almost nothing to do. At unit scale the samples part at once.
  const adjust = (name: string, values: Float32Array, { dModel }: { dModel: number }) => {
    if (name === 'lm_head.weight') values.forEach((value, i) => (values[i] = value / Math.sqrt(dModel)));
  };
  if (!existsSync(folder)) {
    await makeWhole(folder, async (draft) =>
      writeSeededCheckpoint(draft, { config: byt5Shapes[shape], dtype, adjust }),
    );
  }
  return folder;
}

const stacks = (layers: number, heads: number, width: number) =>
  Object.fromEntries(
    ['encoder', 'decoder'].flatMap((stack) => [
      [`${stack}_layers`, layers],
      [`${stack}_attention_heads`, heads],
      [`${stack}_ffn_dim`, width],
    ]),
  );

const subwordShapes = {
  'opus-mt': {
    model_type: 'marian',
    vocab_size: 58_101,
    d_model: 512,
    activation_function: 'swish',
    ...stacks(6, 8, 2048),
  },
  nllb: {
    model_type: 'm2m_100',
    vocab_size: 256_206,
    d_model: 1024,
    activation_function: 'relu',
    ...stacks(12, 16, 4096),
  },
};
export type SubwordShape = keyof typeof subwordShapes;

const wordOf = (n: number) => `w${n.toString(36)}`;

/** Sources of 23 words, each one token of a subword shape, which the end token makes 24. */
export function randomWords(count: number): Example[] {
  const words = (i: number) =>
    Array.from(seededValues(`words ${i}`, 23, 1e4), (value) => wordOf(Math.round(2e4 + value)));
  return Array.from({ length: count }, (_, i) => ({ source: words(i).join(' ') }));
}

/** Seeded weights, and a Marian tokenizer with a word for each token. */
export async function subwordModel(shape: SubwordShape): Promise<string> {
  const folder = workPath(`${shape}-shape`);
  if (existsSync(folder)) return folder;
  const sizes = subwordShapes[shape];
  const words = Array.from({ length: sizes.vocab_size - 4 }, (_, n) => `▁${wordOf(n)}`);
  const isMarian = shape === 'opus-mt';
  const pieces = isMarian ? ['</s>', '<unk>', '<s>', ...words, '<pad>'] : ['<s>', '<pad>', '</s>', '<unk>', ...words];
  const model = sentencePieceModel(['<unk>', '<s>', '</s>', ...words]);
  const files = {
    'source.spm': model,
    'target.spm': model,
    'vocab.json': JSON.stringify(Object.fromEntries(pieces.map((piece, id) => [piece, id]))),
    'tokenizer_config.json': JSON.stringify({ tokenizer_class: 'MarianTokenizer', bos_token: '<s>' }),
  };
  const config = { ...sizes, scale_embedding: true, normalize_before: !isMarian, normalize_embedding: false };
  await makeWhole(folder, async (draft) => {
    writeSeededCheckpoint(draft, { config });
    for (const [name, content] of Object.entries(files)) writeFileSync(join(draft, name), content);
  });
  return folder;
}
