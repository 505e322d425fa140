import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '#errors';
import { readJson } from '../json-file.js';
import { addedTokenSchema, type IsControl, isControl, type Settings } from './added-tokens.js';
import { cutByMerges, ranksOf } from './bpe.js';
import type { LanguagePair } from './languages.js';
import { idsOf, piecesOf, type Subwords, subwordTokenizer } from './subwords.js';
import { readTokenizerJson, vocabSchema } from './tokenizer-json.js';
import type { Tokenizer } from './tokenizer.js';
import { withByteCharacters } from './words.js';

/** A checkpoint's tokenizer files, read for one class. */
export class Folder {
  readonly isControl: IsControl;

  constructor(
    private readonly path: string,
    readonly settings: Settings,
    private readonly language?: RegExp,
    masks = false,
  ) {
    this.isControl = (piece) =>
      isControl(piece) || (masks && /^(<mask>|madeupword\d+)$/.test(piece)) || (language?.test(piece) ?? false);
  }

  vocabulary = () => piecesOf(readJson(vocabSchema, join(this.path, 'vocab.json')));

  /** tokenizer.json, or else what `otherwise` reads. */
  async fast(otherwise: () => Subwords | Promise<Subwords>): Promise<Subwords> {
    const json = join(this.path, 'tokenizer.json');
    return existsSync(json) ? readTokenizerJson(json, this.isControl) : otherwise();
  }

  async converted(name: string, shifted = false): Promise<Subwords> {
    const { readAsFastTokenizer } = await import('./spiece-model.js');
    return readAsFastTokenizer(join(this.path, name), this.settings, this.isControl, shifted);
  }

  async sentencePiece(name: string, pieces: string[]): Promise<Subwords> {
    return (await import('./spiece-model.js')).readAsSentencePiece(join(this.path, name), pieces, this.isControl);
  }

  merges(): Subwords {
    const pieces = this.vocabulary();
    const rankOf = ranksOf(readFileSync(join(this.path, 'merges.txt'), 'utf8').split(/\r?\n/));
    const ids = idsOf(pieces, this.isControl);
    const spelling = withByteCharacters(
      (word) => cutByMerges(word, rankOf, ids),
      this.settings.add_prefix_space ?? false,
    );
    return { pieces, added: [], normalize: (text) => text, ...spelling };
  }

  /** Adds the settings' tokens, and gives the tokenizer with its control tokens and its languages' among them. */
  build(subwords: Subwords) {
    const known = new Set(subwords.added.map(({ id }) => id));
    const added = [...subwords.added, ...this.settings.added.filter(({ id }) => !known.has(id))];
    const { tokenizer, controls } = subwordTokenizer({ ...subwords, added }, this.isControl, this.path);
    const codes = new Map<string, number>();
    for (const [piece, id] of controls) if (this.language?.test(piece)) codes.set(this.language.exec(piece)![1], id);
    return { tokenizer, controls, codes };
  }

  /** For a model whose source and output each have their language's token: first, or if `last` after the source's end. */
  multilingual(subwords: Subwords, following: string[], last = false): Tokenizer {
    const first = subwords.pieces.length;
    const more = following.map((content, i) => addedTokenSchema.parse({ id: first + i, content }));
    const { tokenizer, codes } = this.build({ ...subwords, added: [...subwords.added, ...more] });
    if (codes.size === 0)
      throw new InputError(`The tokenizer in ${this.path} has no languages. Copy in its tokenizer.json.`);
    const encode = (text: string, { from }: LanguagePair = {}) =>
      last
        ? [...tokenizer.encode(text), ...tokenOf(codes, from)]
        : [...tokenOf(codes, from), ...tokenizer.encode(text)];
    const encodeTarget = (text: string, { to }: LanguagePair = {}) => [
      ...tokenOf(codes, to),
      ...tokenizer.encode(text),
    ];
    return { ...tokenizer, encode, encodeTarget, languages: { from: codes, to: codes, forcesTarget: true } };
  }
}

export const tokenOf = (tokens: Map<string, number>, name = '') => (tokens.has(name) ? [tokens.get(name)!] : []);
