import { type AddedToken, isControl, splitterFor } from './added-tokens.js';
import type { Tokenizer } from './tokenizer.js';

const endToken = 1;
/** Padding, end and unknown come before the bytes. */
const firstByte = 3;
const afterBytes = firstByte + 256;
const replacement = Buffer.from('\uFFFD');

/** ByT5's tokenizer. */
export function byteTokenizer(allAdded: AddedToken[]): Tokenizer {
  const added = allAdded.filter(({ content }) => !isControl(content));
  const split = splitterFor(added);
  // A token that takes the spaces beside it when encoded gives them back when decoded.
  const spellings = new Map(
    added
      .filter(({ special }) => !special)
      .map(({ id, content, lstrip, rstrip }) => [id, Buffer.from((lstrip ? ' ' : '') + content + (rstrip ? ' ' : ''))]),
  );
  function encode(text: string): number[] {
    const tokens: number[] = [];
    for (const part of split(text)) {
      if (typeof part === 'number') tokens.push(part);
      else for (const byte of Buffer.from(part)) tokens.push(byte + firstByte);
    }
    tokens.push(endToken);
    return tokens;
  }
  return {
    encode,
    encodeTarget: encode,
    decode(tokens) {
      const bytes: number[] = [];
      for (let i = 0; i < tokens.length; i++) {
        const token = tokens[i];
        if (token >= firstByte && token < afterBytes) bytes.push(token - firstByte);
        else bytes.push(...(spellings.get(token) ?? []));
      }
      return validText(Buffer.from(bytes));
    },
    drops: (token) => (token < firstByte || token >= afterBytes) && !spellings.has(token),
    unknownCharacters: () => [],
  };
}

/** Drops invalid UTF-8, but keeps a U+FFFD that the bytes really spell. */
export function validText(bytes: Buffer): string {
  const parts = bytes.includes(replacement) ? bytes.toString('latin1').split(replacement.toString('latin1')) : [bytes];
  const decoded = parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : part).toString());
  return decoded.map((part) => part.replaceAll('\uFFFD', '')).join('\uFFFD');
}
