import { z } from 'zod';
import type { TokenizerName } from '#metrics';

const name = z.enum(['bleu-chrf', 'chrf', 'bleu', 'difflib', 'cosine', 'jaccard', 'faithfulness']);
export const utilitySchema = z.union([name, z.partialRecord(name, z.number().positive())]);
export type Utility = z.infer<typeof utilitySchema>;
export declare function parseUtility(text: string): Utility;

export interface Draw {
  text: string;
  logProb?: number;
  from?: string;
  unsound?: boolean;
  weight?: number;
}
export interface Candidate {
  text: string;
  count: number;
  utility: number | null;
  logProb?: number;
  from?: string;
  unsound: boolean;
}
export interface SelectOptions {
  utility?: Utility;
  tokenize?: TokenizerName;
  source?: string;
}
export interface Selection {
  candidates: Candidate[];
  confidence: number;
}
export declare function select(draws: readonly Draw[], options?: SelectOptions): Selection;
export declare function pairwise(texts: readonly string[], options?: SelectOptions): number[][];
/** The share, from 0 to 1, of numbers that a source and its translation have in common. */
export declare function numberAgreement(source: string, translation: string): number;
export declare class Memory {
  constructor(pairs: Iterable<{ source: string; target: string }>);
  nearest(source: string): { target: string; similarity: number } | undefined;
}
