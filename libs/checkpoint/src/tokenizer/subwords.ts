import { InputError } from '#errors';
import { type AddedToken, type IsControl, splitterFor } from './added-tokens.js';
import { decoding, type SpellingStep } from './detokenize.js';
import type { Tokenizer } from './tokenizer.js';

/** Token ids, with each run of unknown characters as a string. */
export type Parts = (number | string)[];

/** A vocabulary of subwords, whichever files it came from. */
export interface Subwords {
  /** By id. */
  pieces: string[];
  added: AddedToken[];
  normalize(text: string): string;
  /** Cuts a stretch of normalised text that lies between added tokens. */
  cut(text: string, isFirst: boolean): Parts;
  steps: SpellingStep[];
}

/** The id of each piece that text may be cut into. */
export function idsOf(pieces: string[], isControl: IsControl): Map<string, number> {
  const ids = new Map<string, number>();
  pieces.forEach((piece, id) => isControl(piece) || ids.set(piece, id));
  return ids;
}

export function piecesOf(ids: Record<string, number>): string[] {
  const pieces: string[] = [];
  for (const piece in ids) pieces[ids[piece]] = piece;
  return pieces;
}

/** A tokenizer that ends a text with `</s>`, and also gives the id of each control token by its spelling. */
export function subwordTokenizer(subwords: Subwords, isControl: IsControl, place: string) {
  const spellings = subwords.pieces.slice();
  const controls = new Map<string, number>();
  for (const { id, content } of subwords.added) spellings[id] = content;
  spellings.forEach((piece, id) => {
    if (!isControl(piece)) return;
    controls.set(piece, id);
    spellings[id] = '';
  });
  for (const { id, special } of subwords.added) if (special) spellings[id] = '';
  const [unknown, end] = ['<unk>', '</s>'].map((piece) => {
    if (controls.has(piece)) return controls.get(piece)!;
    throw new InputError(`The tokenizer in ${place} has no ${piece}. Use the base model's tokenizer files.`);
  });

  const added = subwords.added.filter(({ content }) => !isControl(content));
  const splitRaw = splitterFor(added.filter(({ normalized }) => !normalized));
  const splitNormalized = splitterFor(
    added
      .filter(({ normalized }) => normalized)
      .map((token) => ({ ...token, content: subwords.normalize(token.content) })),
  );
  const cut = (text: string) =>
    splitRaw(text)
      .flatMap((part) => (typeof part === 'number' ? part : splitNormalized(subwords.normalize(part))))
      .flatMap((part, i) => (typeof part === 'number' ? part : subwords.cut(part, i === 0)));
  const encode = (text: string) => [...cut(text).map((part) => (typeof part === 'number' ? part : unknown)), end];

  const tokenizer: Tokenizer = {
    encode,
    encodeTarget: encode,
    ...decoding({ pieces: spellings, steps: subwords.steps }),
    unknownCharacters: (text) => [
      ...new Set(cut(text).flatMap((part) => (typeof part === 'string' ? Array.from(part) : []))),
    ],
  };
  return { tokenizer, controls };
}
