import { LRUCache } from 'lru-cache';
import { byteCharacters } from './detokenize.js';
import type { Parts, Subwords } from './subwords.js';

// The two ways of parting text into words before they are cut into pieces, and of joining pieces again.

type WordRules = Pick<Subwords, 'cut' | 'steps'>;
type CutWord = (word: string) => Parts;

export interface MarkOptions {
  /** Whether all white space only parts words, and is lost. */
  splitAtWhiteSpace?: boolean;
  /** Whether no piece may reach across a ▁. */
  splitAtMarks: boolean;
  /** Which stretches of text between added tokens get a leading ▁. */
  leadingMark: 'always' | 'first' | 'never';
}

/** SentencePiece's way: a space is spelt ▁. */
export function withMarks(cutWord: CutWord, { splitAtWhiteSpace, splitAtMarks, leadingMark }: MarkOptions): WordRules {
  // Training cuts a whole corpus again for each stretch, and most of its words repeat.
  const known = new LRUCache<string, Parts>({
    maxSize: 500_000,
    sizeCalculation: (_, word) => word.length,
    memoMethod: cutWord,
  });
  return {
    cut: (text, isFirst) =>
      (splitAtWhiteSpace ? text.split(/\p{White_Space}/u) : [text]).flatMap((stretch, i) => {
        if (stretch === '') return [];
        const leads = leadingMark === 'always' || (leadingMark === 'first' && isFirst && i === 0);
        const marked = stretch.replaceAll(' ', '▁').replace(/^▁?/, leads ? '▁' : '$&');
        return splitAtMarks ? marked.split(/(?=▁)/).flatMap((word) => known.memo(word)) : cutWord(marked);
      }),
    steps: leadingMark === 'never' ? ['marks'] : ['leadingMark', 'marks'],
  };
}

/** Spells characters that have no piece in pieces such as <0xE2>. */
export function withByteFallback(marked: WordRules, ids: Map<string, number>): WordRules {
  const inBytes = (run: string): Parts => {
    const bytes = Array.from(Buffer.from(run), (byte) =>
      ids.get(`<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`),
    );
    return bytes.every((id) => id !== undefined) ? bytes : [run];
  };
  return {
    cut: (text, isFirst) =>
      marked.cut(text, isFirst).flatMap((part) => (typeof part === 'number' ? part : inBytes(part))),
    steps: ['byteFallback', ...marked.steps],
  };
}

// A longer run, which no source can hold, would overflow the regular expression's stack.
const run = '{1,9999}';
const space = '\\p{White_Space}';
const wordPattern = new RegExp(
  `'(?:[stmd]|re|ve|ll)| ?\\p{L}${run}| ?\\p{N}${run}| ?[^${space}\\p{L}\\p{N}]${run}|${space}${run}(?![^${space}])|${space}${run}`,
  'gu',
);

/** GPT-2's way: each byte is a printable character. */
export function withByteCharacters(cutWord: CutWord, leadingSpace: boolean): WordRules {
  return {
    cut: (text) =>
      ((leadingSpace ? text.replace(/^(?=[^ ])/, ' ') : text).match(wordPattern) ?? []).flatMap((word) =>
        cutWord(Array.from(Buffer.from(word), (byte) => byteCharacters[byte]).join('')),
      ),
    steps: ['byteCharacters'],
  };
}
