import { type AddedToken, isControl, splitterFor } from './added-tokens.js';
import { decoding } from './detokenize.js';
import type { Tokenizer } from './tokenizer.js';

const endToken = 1;
/** Padding, end and unknown come before the bytes. */
const firstByte = 3;

/** ByT5's tokenizer. */
export function byteTokenizer(allAdded: AddedToken[]): Tokenizer {
  const added = allAdded.filter(({ content }) => !isControl(content));
  const split = splitterFor(added);
  const pieces = Array.from({ length: firstByte + 256 }, (_, id) =>
    id < firstByte ? '' : String.fromCharCode(id - firstByte),
  );
  for (const { id, content, lstrip, rstrip, special } of added) {
    // A token that takes the spaces beside it when encoded gives them back when decoded.
    if (!special) pieces[id] ||= Buffer.from((lstrip ? ' ' : '') + content + (rstrip ? ' ' : '')).toString('latin1');
  }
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
    ...decoding({ pieces, steps: ['latin1'] }),
    unknownCharacters: () => [],
  };
}
