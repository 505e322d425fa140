export interface Tokenizer {
  /** The tokens of a text, with the end token. The spelling of a control token, such as `</s>`, is plain text. */
  encode(text: string): number[];
  /** The text of some tokens, without control tokens. */
  decode(tokens: ArrayLike<number>): string;
  /** Whether `decode` leaves a token out: a control token, or an id past the vocabulary. */
  drops(token: number): boolean;
  /** The distinct characters of a text that the model would see only as its unknown token. */
  unknownCharacters(text: string): string[];
}
