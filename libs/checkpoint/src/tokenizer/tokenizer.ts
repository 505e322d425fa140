import type { Spelling } from './detokenize.js';
import type { LanguagePair, Languages } from './languages.js';

export interface Tokenizer {
  /**
   * A source's tokens, with the end token and any others that the model expects around it. `pair` has the model's own
   * codes, as `resolvePair` gives them. The spelling of a control token, such as `</s>`, is plain text.
   */
  encode(text: string, pair?: LanguagePair): number[];
  /** What the decoder writes for a text after its start token. */
  encodeTarget(text: string, pair?: LanguagePair): number[];
  spelling: Spelling;
  /** The text of some tokens, without control tokens. */
  decode(tokens: ArrayLike<number>): string;
  /** Whether `decode` leaves a token out: a control token, or an id past the vocabulary. */
  drops(token: number): boolean;
  /** The distinct characters of a text that the model would see only as its unknown token. */
  unknownCharacters(text: string): string[];
  languages?: Languages;
}
