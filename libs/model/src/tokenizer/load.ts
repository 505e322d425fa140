import type { Tokenizer } from './tokenizer.js';

export async function loadTokenizer(_folder: string): Promise<Tokenizer> {
  return {
    encode: (text) => [...Array.from(Buffer.from(text), (byte) => byte + 3), 1],
    decode: (tokens) =>
      Buffer.from(Array.from(tokens).flatMap((token) => (token >= 3 && token < 259 ? [token - 3] : [])))
        .toString()
        .replaceAll('\uFFFD', ''),
    unknownCharacters: () => [],
  };
}
