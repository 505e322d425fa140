// sacrebleu's tokenizers, each as one scan of the text in place of its chain of regular expressions.

export const tokenizerNames = ['13a', 'zh', 'char'] as const;
export type TokenizerName = (typeof tokenizerNames)[number];

const SPACE = 1;
const DIGIT = 2;
/** ASCII punctuation that is always a token of its own. */
const SYMBOL = 4;
const POINT = 8;
const HYPHEN = 16;
const PUNCTUATION = 32;
const CHINESE = 64;

/** What each UTF-16 unit is, as a set of the flags above. Surrogates have none, so they stay in their word. */
const kinds = new Uint8Array(0x10000);

/** `ranges` is pairs of characters: the first and the last of each range. */
function mark(kind: number, ranges: string): void {
  for (let i = 0; i < ranges.length; i += 2) {
    for (let unit = ranges.charCodeAt(i); unit <= ranges.charCodeAt(i + 1); unit++) kinds[unit] |= kind;
  }
}

// Python's whitespace: it has U+001C to U+001F and U+0085, which JavaScript's lacks, and lacks U+FEFF.
mark(SPACE, '\t\r\x1c \x85\x85\xa0\xa0\u1680\u1680\u2000\u200a\u2028\u2029\u202f\u202f\u205f\u205f\u3000\u3000');
mark(DIGIT, '09');
mark(SYMBOL, '!&(+//:@[`{~');
mark(POINT, ',,..');
mark(HYPHEN, '--');
mark(PUNCTUATION, '!/:@[`{~');
mark(CHINESE, '\u2e80\u2fdf\u2ff0\u303f\u3100\u312f\u31a0\u31ef\u3200\u4db5\u4e00\u9fbb');
mark(CHINESE, '\uf900\ufa2d\ufa30\ufa6a\ufa70\ufad9\ufe10\ufe1f\ufe30\ufe4f\uff00\uffef');
// sacrebleu means U+20000 to U+2A6D6 here, but writes them with four-digit escapes. So curly quotes, dashes and
// arrows count as Chinese, and the characters beyond U+FFFF do not.
mark(CHINESE, '\u2001\u2a6d');

const kindAt = (text: string, index: number): number => kinds[text.charCodeAt(index)];

export const isSpace = (codePoint: number): boolean => codePoint <= 0xffff && (kinds[codePoint] & SPACE) !== 0;

function trim(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && kindAt(text, start) & SPACE) start++;
  while (start < end && kindAt(text, end - 1) & SPACE) end--;
  return text.slice(start, end);
}

/** Python's `str.split()`. */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  let start = 0;
  for (let i = 0; i <= text.length; i++) {
    if (i < text.length && !(kindAt(text, i) & SPACE)) continue;
    if (start < i) words.push(text.slice(start, i));
    start = i + 1;
  }
  return words;
}

/** chrF++'s words. One mark at most is split off a word, so "(hi)" gives "(hi" and ")". */
export function chrfWords(text: string): string[] {
  const words: string[] = [];
  for (const word of splitWords(text)) {
    const last = word.length - 1;
    const cut = kindAt(word, last) & PUNCTUATION ? last : kindAt(word, 0) & PUNCTUATION ? 1 : 0;
    if (cut > 0) words.push(word.slice(0, cut), word.slice(cut));
    else words.push(word);
  }
  return words;
}

/**
 * mteval's rules: a character of kind `alone` is a token, as are a hyphen after a digit and a point or comma beside
 * a non-digit. `edge` is the kind that stands beyond both ends of the text.
 */
function splitMteval(text: string, alone: number, edge: number): string[] {
  const tokens: string[] = [];
  let start = 0;
  let before = edge;
  // A regular expression's matches do not overlap: a point split for what precedes it cannot split the next point.
  let taken = false;
  for (let i = 0; i < text.length; i++) {
    const kind = kindAt(text, i);
    let splits = (kind & (alone | SPACE)) !== 0;
    if (kind & POINT) {
      taken = !(before & DIGIT) && !(before & POINT && taken);
      splits = taken || !((i + 1 < text.length ? kindAt(text, i + 1) : edge) & DIGIT);
    } else if (kind & HYPHEN) {
      splits = i > 0 && (before & DIGIT) !== 0;
    }
    if (splits) {
      if (start < i) tokens.push(text.slice(start, i));
      if (!(kind & SPACE)) tokens.push(text[i]);
      start = i + 1;
    }
    before = kind;
  }
  if (start < text.length) tokens.push(text.slice(start));
  return tokens;
}

/** The order matters: "&amp;lt;" ends as "<". */
const markup = Object.entries({ '<skipped>': '', '-\n': '', '&quot;': '"', '&amp;': '&', '&lt;': '<', '&gt;': '>' });

function withoutMarkup(text: string): string {
  return /[<\n&]/.test(text) ? markup.reduce((rest, [from, to]) => rest.replaceAll(from, to), text) : text;
}

/** BLEU's tokens. 13a pads a text with spaces and zh does not, so zh leaves a final "5." whole. */
export const tokenizers: Record<TokenizerName, (text: string) => string[]> = {
  '13a': (text) => splitMteval(withoutMarkup(trim(text)), SYMBOL, SPACE),
  zh: (text) => splitMteval(trim(text), SYMBOL | CHINESE, DIGIT),
  char: (text) => Array.from(splitWords(text).join('')),
};
