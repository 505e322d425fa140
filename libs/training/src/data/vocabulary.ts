// Learns a unigram vocabulary (Kudo, 2018): from every frequent substring, it drops in rounds those that the likeliest
// cuts of the text miss least. Characters that it lacks are spelt in bytes, so nothing is unknown.
import { Unigram, type Vocabulary } from '#checkpoint';

const longestPiece = 16;
const keptInRound = 0.7;
/** Enough to find a vocabulary, and few enough for their substrings to fit in memory. */
const mostCharacters = 1_000_000;
const sentinelCount = 20;

/**
 * Pieces keep letters, digits and punctuation apart, but for the hyphens and points within a word, which in a
 * transliteration are half of its characters. Words of Chinese are short, however long their runs are.
 */
const run = /▁?(?:\p{sc=Han}{1,8}|(?:[-.]?(?!\p{sc=Han})[\p{L}\p{M}]\d{0,2}){1,40}|[^▁])|▁/gu;

function countInto(counts: Map<string, number>, piece: string, count: number): void {
  counts.set(piece, (counts.get(piece) ?? 0) + count);
}

function scored(counts: [string, number][]): Vocabulary {
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  return counts.map(([piece, count]) => [piece, Math.log(count / total)]);
}

function commonWords(texts: string[]): [string, number][] {
  const words = new Map<string, number>();
  for (const text of texts) for (const word of `▁${text.replaceAll(' ', '▁')}`.match(run)!) countInto(words, word, 1);
  let characters = 0;
  return [...words].sort((a, b) => b[1] - a[1]).filter(([word]) => (characters += word.length) <= mostCharacters);
}

function learnPieces(texts: string[], size: number): Vocabulary {
  const words = commonWords(texts);
  const substrings = new Map<string, number>();
  for (const [word, count] of words) {
    const letters = Array.from(word);
    for (let start = 0; start < letters.length; start++)
      for (let end = start + 1; end <= Math.min(letters.length, start + longestPiece); end++)
        countInto(substrings, letters.slice(start, end).join(''), count);
  }
  const isLetter = (piece: string) => /^.$/su.test(piece);
  // A piece is worth the tokens that it saves. A letter that is no piece takes a token for each of its bytes.
  const worth = ([piece, count]: [string, number]) =>
    piece === '▁' ? Infinity : count * (isLetter(piece) ? 1000 : piece.length - 1);
  const best = (counts: [string, number][], most: number) => counts.sort((a, b) => worth(b) - worth(a)).slice(0, most);
  let pieces = scored(
    best(
      [...substrings].filter(([piece, count]) => count > 1 || isLetter(piece)),
      10 * size,
    ),
  );
  for (let isLast = false; !isLast;) {
    isLast = pieces.length <= size;
    const unigram = new Unigram(pieces, () => false);
    const counts = new Map(pieces.filter(([piece]) => isLetter(piece)).map(([piece]) => [piece, 0.5]));
    for (const [word, count] of words)
      for (const id of unigram.cut(word)) if (typeof id === 'number') countInto(counts, pieces[id][0], count);
    pieces = scored(best([...counts], Math.max(size, Math.floor(pieces.length * keptInRound))));
  }
  return pieces.sort((a, b) => b[1] - a[1]);
}

/** The content of a tokenizer.json with at most `size` tokens. */
export function learnTokenizer(texts: string[], size: number) {
  const controls = ['<pad>', '</s>', '<unk>'];
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`);
  const sentinels = Array.from({ length: sentinelCount }, (_, i) => `<extra_id_${sentinelCount - 1 - i}>`);
  const learnt = learnPieces(texts, size - controls.length - bytes.length - sentinels.length);
  const fixed = (pieces: string[], score: number): Vocabulary => pieces.map((piece) => [piece, score]);
  // A low score keeps the text `<0x41>` from being read as a byte.
  const vocab = [...fixed(controls, 0), ...fixed(bytes, -1000), ...learnt, ...fixed(sentinels, 0)];
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };
  const metaspace = { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always', split: true };
  const text = (id: string) => ({ Sequence: { id, type_id: 0 } });
  const end = { SpecialToken: { id: '</s>', type_id: 0 } };
  return {
    version: '1.0',
    added_tokens: vocab.flatMap(([content, score], id) =>
      score === 0 && content[0] === '<' ? { id, content, ...flags } : [],
    ),
    normalizer: null,
    pre_tokenizer: metaspace,
    post_processor: {
      type: 'TemplateProcessing',
      single: [text('A'), end],
      pair: [text('A'), end, text('B'), end],
      special_tokens: { '</s>': { id: '</s>', ids: [1], tokens: ['</s>'] } },
    },
    decoder: { type: 'Sequence', decoders: [{ type: 'ByteFallback' }, metaspace] },
    model: { type: 'Unigram', unk_id: 2, byte_fallback: true, vocab },
  };
}
