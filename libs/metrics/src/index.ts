export const tokenizerNames = ['13a', 'zh', 'char'] as const;
export type TokenizerName = (typeof tokenizerNames)[number];

/** BLEU, chrF++ and their geometric mean, each from 0 to 100. */
export interface Scores {
  bleu: number;
  chrf: number;
  score: number;
}

/** Scores translations one at a time, each against its references, and then as a corpus. */
export declare class Scorer {
  constructor(tokenize?: TokenizerName);
  /** Adds a row and returns its sentence scores. */
  add(translation: string, references: readonly string[]): Scores;
  corpus(): Scores & { signature: string };
}

export declare function scoreSentence(translation: string, references: readonly string[], tokenize?: TokenizerName): Scores;
