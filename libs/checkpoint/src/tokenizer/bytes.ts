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
  return {
    encode(text) {
      const tokens: number[] = [];
      for (const part of split(text)) {
        if (typeof part === 'number') tokens.push(part);
        else for (const byte of Buffer.from(part)) tokens.push(byte + firstByte);
      }
      tokens.push(endToken);
      return tokens;
    },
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
function validText(bytes: Buffer): string {
  const at = bytes.indexOf(replacement);
  if (at < 0) return bytes.toString().replaceAll('\uFFFD', '');
  return `${validText(bytes.subarray(0, at))}\uFFFD${validText(bytes.subarray(at + replacement.length))}`;
}
