import { type Folder, tokenOf } from './folder.js';
import { m2m100Languages, mbart50Languages } from './language-lists.js';
import { isOneLanguage, type LanguagePair } from './languages.js';
import type { Tokenizer } from './tokenizer.js';

/** One of Transformers' tokenizer classes. */
interface TokenizerClass {
  /** It loads from any one of these sets of files. */
  files: string[][];
  /** How a language's token is spelt. The group is its code. */
  language?: RegExp;
  load(from: Folder): Promise<Tokenizer>;
}

const fairseqModel = 'sentencepiece.bpe.model';

const bart: TokenizerClass = {
  files: [['tokenizer.json'], ['vocab.json', 'merges.txt']],
  async load(folder) {
    const { tokenizer, controls } = folder.build(await folder.fast(() => folder.merges()));
    const encode = (text: string) => [...tokenOf(controls, '<s>'), ...tokenizer.encode(text)];
    return { ...tokenizer, encode, encodeTarget: encode };
  },
};

/** By the class's name, less `Tokenizer` and `Fast`. */
export const tokenizerClasses: Record<string, TokenizerClass> = {
  T5: {
    files: [['tokenizer.json'], ['spiece.model']],
    load: async (folder) => folder.build(await folder.fast(() => folder.converted('spiece.model'))).tokenizer,
  },
  Bart: bart,
  Roberta: bart,
  Marian: {
    files: [['source.spm', 'target.spm', 'vocab.json']],
    language: /^>>(.+)<<$/,
    async load(folder) {
      const pieces = folder.vocabulary();
      const { tokenizer, codes } = folder.build(await folder.sentencePiece('source.spm', pieces));
      const targetSide = await folder.sentencePiece('target.spm', pieces);
      let target: Tokenizer | undefined;
      const [from, to] = [folder.settings.source_lang, folder.settings.target_lang].map((code) =>
        code && isOneLanguage(code) ? code : undefined,
      );
      const encode = (text: string, pair?: LanguagePair) => [...tokenOf(codes, pair?.to), ...tokenizer.encode(text)];
      return {
        ...tokenizer,
        encode,
        encodeTarget: (text) => (target ??= folder.build(targetSide).tokenizer).encode(text),
        languages: { to: codes, only: { from, to } },
      };
    },
  },
  MBart50: {
    files: [['tokenizer.json'], [fairseqModel]],
    language: /^([a-z]{2,3}_[A-Z]{2})$/,
    async load(folder) {
      const subwords = await folder.fast(() => folder.converted(fairseqModel, true));
      return folder.multilingual(subwords, subwords.pieces.includes('en_XX') ? [] : mbart50Languages);
    },
  },
  M2M100: {
    files: [[fairseqModel, 'vocab.json']],
    language: /^__(\w+)__$/,
    async load(folder) {
      const tokens = m2m100Languages[folder.settings.language_codes ?? 'm2m100'].map((code) => `__${code}__`);
      return folder.multilingual(await folder.sentencePiece(fairseqModel, folder.vocabulary()), tokens);
    },
  },
  Nllb: {
    files: [['tokenizer.json'], [fairseqModel]],
    language: /^([a-z]{3}_[A-Z][a-z]{3})$/,
    async load(folder) {
      const subwords = await folder.fast(() => folder.converted(fairseqModel, true));
      return folder.multilingual(subwords, [], folder.settings.legacy_behaviour ?? false);
    },
  },
};
