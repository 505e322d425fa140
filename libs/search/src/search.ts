import type { Prefix } from './prefix.js';
import type { SampleOptions } from './options.js';
import type { LogitsProcessor } from './processors.js';

/** What a search wants to know of one prefix: its `k` best next tokens, one drawn at random, or how likely a given one is. */
export type TokenQuery = { prefix: Prefix; rules: Pick<Rules, 'processors' | 'banned'> } & (
  | { type: 'best'; k: number; penalise: 'logits' | 'logProbs' }
  | { type: 'sample'; options: SampleOptions; uniforms: [number, number] }
  | { type: 'given'; token: number }
);

export interface ScoredToken {
  token: number;
  /** The model's own log-probability of the token. */
  logProb: number;
  /** The same after the processors and any temperature. */
  score: number;
}

export interface Hypothesis {
  /** With the end token, unless it was stopped. */
  prefix: Prefix;
  stopped?: 'cut' | 'looping';
}

/** A state machine that knows nothing of tensors. It is done when it has nothing left to ask. */
export interface Search {
  /** The most prefixes that it may still ask about in one step. */
  readonly width: number;
  queries(): TokenQuery[];
  /** Takes each query's tokens, best first. */
  advance(answers: ScoredToken[][]): void;
  results(): Hypothesis[];
}

/** What all the searches of one source share. */
export interface Rules {
  /** The start token and any forced tokens. Lengths count the forced ones. */
  start: Prefix;
  endToken: number;
  padToken: number;
  maxLength: number;
  repetitionPenalty: number;
  processors: LogitsProcessor[];
  /** Tokens that are banned after every prefix. */
  banned: ReadonlySet<number>;
  /** Whether to give up on a prefix because it repeats itself. */
  loops(prefix: Prefix): boolean;
}

/** The hypothesis that a prefix has become, if it goes no further. */
export function ending(prefix: Prefix, rules: Rules): Hypothesis | undefined {
  if (prefix.token === rules.endToken) return { prefix };
  if (prefix.length >= rules.maxLength) return { prefix, stopped: 'cut' };
  return rules.loops(prefix) ? { prefix, stopped: 'looping' } : undefined;
}
