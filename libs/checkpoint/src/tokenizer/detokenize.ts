const replacement = Buffer.from('\uFFFD');

/** Drops invalid UTF-8, but keeps a U+FFFD that the bytes really spell. */
function validText(bytes: Buffer): string {
  const parts = bytes.includes(replacement) ? bytes.toString('latin1').split(replacement.toString('latin1')) : [bytes];
  const decoded = parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : part).toString());
  return decoded.map((part) => part.replaceAll('\uFFFD', '')).join('\uFFFD');
}

let unprintable = 256;
const isPrintable = (byte: number) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
/** GPT-2's printable character for each byte. Those that are not printable in Latin-1 are numbered from U+0100. */
export const byteCharacters = Array.from({ length: 256 }, (_, byte) =>
  String.fromCharCode(isPrintable(byte) ? byte : unprintable++),
);
const bytesOf = new Map(byteCharacters.map((character, byte) => [character, Buffer.of(byte)]));

const steps = {
  leadingMark: (text) => text.replace(/^▁/, ''),
  marks: (text) => text.replaceAll('▁', ' '),
  trim: (text) => text.trim(),
  byteFallback: (text) =>
    text.replace(/(?:<0x[0-9A-F]{2}>)+/g, (run) => Buffer.from(run.replace(/<0x|>/g, ''), 'hex').toString()),
  byteCharacters: (text) => validText(Buffer.concat(Array.from(text, (one) => bytesOf.get(one) ?? Buffer.from(one)))),
  latin1: (text) => validText(Buffer.from(text, 'latin1')),
} satisfies Record<string, (text: string) => string>;

export type SpellingStep = keyof typeof steps;

/** All that turning tokens into text takes. It is plain data, so a thread can have it without loading a tokenizer. */
export interface Spelling {
  /** By id. A token that is left out has none. */
  pieces: string[];
  /** What is done, in turn, to the pieces laid end to end. */
  steps: SpellingStep[];
}

export function detokenize(spelling: Spelling, tokens: ArrayLike<number>): string {
  let text = '';
  // The output layer is often wider than the vocabulary.
  for (let i = 0; i < tokens.length; i++) text += spelling.pieces[tokens[i]] ?? '';
  return spelling.steps.reduce((done, step) => steps[step](done), text);
}

/** The part of a tokenizer that its spelling settles. */
export const decoding = (spelling: Spelling) => ({
  spelling,
  decode: (tokens: ArrayLike<number>) => detokenize(spelling, tokens),
  drops: (token: number) => !spelling.pieces[token],
});
