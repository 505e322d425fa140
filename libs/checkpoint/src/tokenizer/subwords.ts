import { type AddedToken, isControl, splitterFor } from './added-tokens.js';
import type { Tokenizer } from './tokenizer.js';
import { Unigram, type Vocabulary } from './unigram.js';

/** A SentencePiece tokenizer, whichever file it came from. A space is spelt ▁ in its pieces. */
export interface SubwordSpec {
  vocabulary: Vocabulary;
  unknownToken: number;
  /** Whether characters with no piece are spelt in pieces such as <0xE2>. */
  byteFallback: boolean;
  added: AddedToken[];
  normalize(text: string): string;
  /** Whether all white space only parts words, and is lost. */
  splitAtWhiteSpace: boolean;
  /** Whether no piece may reach across a ▁. */
  splitAtMarks: boolean;
  /** Which stretches of text between added tokens get a leading ▁. */
  leadingMark: 'always' | 'first' | 'never';
}

const bytePiece = (byte: number) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`;

export function subwordTokenizer(spec: SubwordSpec): Tokenizer {
  const unigram = new Unigram(spec.vocabulary);
  const endToken = spec.vocabulary.findIndex(([piece]) => piece === '</s>');
  const added = spec.added.filter(({ content }) => !isControl(content));
  const splitRaw = splitterFor(added.filter(({ normalized }) => !normalized));
  const splitNormalized = splitterFor(
    added.filter(({ normalized }) => normalized).map((token) => ({ ...token, content: spec.normalize(token.content) })),
  );

  function spellUnknown(run: string): (number | string)[] {
    if (!spec.byteFallback) return [run];
    const ids = Array.from(Buffer.from(run), (byte) => unigram.idOf(bytePiece(byte)));
    return ids.every((id) => id !== undefined) ? ids : [run];
  }

  /** Token ids, with each run of unknown characters as a string. */
  const cut = (text: string) =>
    splitRaw(text)
      .flatMap((part) => (typeof part === 'number' ? part : splitNormalized(spec.normalize(part))))
      .flatMap((part, i) =>
        typeof part === 'number' ? part : wordsOf(part, i === 0, spec).flatMap((word) => unigram.cut(word)),
      )
      .flatMap((part) => (typeof part === 'number' ? part : spellUnknown(part)));

  return {
    encode: (text) => [...cut(text).map((part) => (typeof part === 'number' ? part : spec.unknownToken)), endToken],
    ...decoderFor(spec),
    unknownCharacters: (text) => [
      ...new Set(
        cut(text)
          .filter((part) => typeof part === 'string')
          .join(''),
      ),
    ],
  };
}

function wordsOf(text: string, isFirst: boolean, spec: SubwordSpec): string[] {
  return (spec.splitAtWhiteSpace ? text.split(/\p{White_Space}/u) : [text]).flatMap((stretch, i) => {
    if (stretch === '') return [];
    const leads = spec.leadingMark === 'always' || (spec.leadingMark === 'first' && isFirst && i === 0);
    const marked = stretch.replaceAll(' ', '▁').replace(/^▁?/, leads ? '▁' : '$&');
    return spec.splitAtMarks ? marked.split(/(?=▁)/) : marked;
  });
}

function decoderFor({
  vocabulary,
  added,
  leadingMark,
  byteFallback,
}: SubwordSpec): Pick<Tokenizer, 'decode' | 'drops'> {
  const pieces = vocabulary.map(([piece]) => (isControl(piece) ? '' : piece));
  for (const { id, content, special } of added) pieces[id] = special || isControl(content) ? '' : content;
  const decode: Tokenizer['decode'] = (tokens) => {
    let text = '';
    // The output layer is often wider than the vocabulary.
    for (let i = 0; i < tokens.length; i++) text += pieces[tokens[i]] ?? '';
    if (byteFallback) {
      text = text.replace(/(?:<0x[0-9A-F]{2}>)+/g, (run) => Buffer.from(run.replace(/<0x|>/g, ''), 'hex').toString());
    }
    return (leadingMark === 'never' ? text : text.replace(/^▁/, '')).replaceAll('▁', ' ');
  };
  return { decode, drops: (token) => !pieces[token] };
}
