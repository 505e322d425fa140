import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { elementsOf, loadTokenizer, openPytorchFile, openSafetensors, readConfig, tensorShapes } from '#checkpoint';
import { sentencePieceModel } from '../../sentencepiece-writer.js';
import type { FuzzTarget, FuzzTargets } from '../target.js';

const pieces = ['<pad>', '</s>', '<unk>', '▁', 'a', 'b', 'ab', '▁a', 'Ġ', '<0xC3>', '<0xA9>'];
const vocab = Object.fromEntries(pieces.map((piece, id) => [piece, id]));
const json = (...values: object[]) => values.map((value) => JSON.stringify(value));
const jsonTokens = ['null', '-1', '1e9', '0.5', '""', '[]', '{}', 'true', '"__proto__"', '"("'];

function folderWith(path: string, files: Record<string, string | Uint8Array>): string {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dirname(path), name), content);
  return dirname(path);
}

async function useTokenizer(folder: string): Promise<void> {
  const tokenizer = await loadTokenizer(folder);
  const text = ' ab  a é <gap> ﬁ 😀';
  tokenizer.decode(tokenizer.encode(text));
  tokenizer.unknownCharacters(text);
}

/** A model reads only tensors of the shapes that its configuration calls for, so huge ones are left alone here. */
const readingAll =
  (open: typeof openSafetensors): FuzzTarget['run'] =>
  (_, path) => {
    const file = open(path);
    try {
      for (const tensor of file.tensors.values()) if (elementsOf(tensor.shape) < 1e5) tensor.read();
    } finally {
      file.close();
    }
  };

function safetensors(): Buffer {
  const a = { dtype: 'F32', shape: [2, 2], data_offsets: [0, 16] };
  const [header] = json({ __metadata__: {}, a, b: { dtype: 'F16', shape: [4], data_offsets: [16, 24] } });
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    Buffer.from(header),
    Buffer.alloc(24, 1),
  ]);
}

const added = [{ id: 11, content: '<gap>', lstrip: true, single_word: true }];
const normalizers = [
  { type: 'Precompiled', precompiled_charsmap: 'CAAAAAAEAABhAQAAYgA=' },
  { type: 'Replace', pattern: { Regex: ' {2,}' }, content: '▁' },
  { type: 'Strip', strip_left: true, strip_right: true },
];
const marked = {
  added_tokens: added,
  normalizer: { normalizers },
  pre_tokenizer: { type: 'Metaspace', replacement: '▁' },
};

export const targets: FuzzTargets = {
  safetensors: { samples: () => [safetensors()], tokens: [...jsonTokens, '"BF16"'], run: readingAll(openSafetensors) },
  pickle: {
    samples: () => ['zipped', 'protocol-4', 'older'].map((name) => readFileSync(`test/fixtures/pickles/${name}.bin`)),
    tokens: ['(', 't', 'R', 'Q', 'u', 'e', 'h\x01', 'K\x00', 'J\x7f\x7f\x7f\x7f', 'ccollections\nOrderedDict\n'],
    run: readingAll(openPytorchFile),
  },
  sentencepiece: {
    samples: () => [sentencePieceModel(pieces), sentencePieceModel(pieces, 'bpe')],
    // A normaliser's field, with some rules.
    tokens: ['\x1a\x0e\x12\x0c\x04\x00\x00\x00\x00\x04\x00\x00b\x00c\x00'],
    async run(input, path) {
      const files = { 'spiece.model': input, 'sentencepiece.bpe.model': input, 'vocab.json': JSON.stringify(vocab) };
      for (const type of ['m2m_100', 't5'])
        await useTokenizer(folderWith(path, { ...files, 'config.json': JSON.stringify({ model_type: type }) }));
    },
  },
  'tokenizer-json': {
    samples: () =>
      json(
        { ...marked, model: { vocab: pieces.map((piece) => [piece, -1]), byte_fallback: true } },
        { ...marked, model: { vocab, merges: [['a', 'b'], '▁ a'] } },
        { pre_tokenizer: { type: 'ByteLevel', add_prefix_space: true }, model: { vocab, merges: ['a b'] } },
      ),
    tokens: jsonTokens,
    run: (input, path) => useTokenizer(folderWith(path, { 'tokenizer.json': input, 'config.json': '{}' })),
  },
  config: {
    samples: () =>
      json(
        { model_type: 'umt5', num_layers: 2, d_model: 8, feed_forward_proj: 'gated-gelu', eos_token_id: [1] },
        { model_type: 'marian', encoder_layers: 2, bad_words_ids: [[5]], activation_function: 'swish', d_model: 64 },
      ),
    tokens: [...jsonTokens, '"t5"', '"bart"', '"m2m_100"', '"vocab_size":', '"forced_bos_token_id":'],
    run: (input, path) => tensorShapes(readConfig(folderWith(path, { 'config.json': input }))),
  },
};
