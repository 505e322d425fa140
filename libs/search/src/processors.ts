import { hasCutOffs } from './cut-offs.js';
import type { Prefix, Seen } from './prefix.js';
import { randomFor } from './random.js';
import type { ScoredToken, TokenQuery } from './search.js';

/** What a processor may do to the scores of a prefix's next tokens. */
export interface ScoreEdits {
  /** Multiplies a negative score by `factor`, and divides a positive one. */
  penalise(token: number, factor: number): void;
  ban(token: number): void;
}

/** Names the tokens whose scores change. The engine makes the changes, on the device that holds the logits. */
export type LogitsProcessor = (prefix: Prefix, edits: ScoreEdits) => void;

export const penaliseRepeats =
  (factor: number): LogitsProcessor =>
  (prefix, edits) => {
    for (let seen: Seen | undefined = prefix.seen; seen; seen = seen.rest) edits.penalise(seen.token, factor);
  };

/** Bans some tokens while a prefix is shorter than `length`. */
export const banTokens =
  (tokens: Iterable<number>, length = Infinity): LogitsProcessor =>
  (prefix, edits) => {
    if (prefix.length < length) for (const token of tokens) edits.ban(token);
  };

/** Bans the last token of each sequence after its others. */
export const banSequences =
  (sequences: number[][]): LogitsProcessor =>
  ({ history, length }, edits) => {
    for (const tokens of sequences) {
      const last = tokens.length - 1;
      if (tokens.every((token, i) => i === last || token === history[length - last + i])) edits.ban(tokens[last]);
    }
  };

export const meetsBan = (query: TokenQuery, answer: ScoredToken[]): boolean =>
  query.rules.banned.size > 0 &&
  answer.some(({ token }, rank) => rank < (query.type === 'best' ? query.k : 1) && query.rules.banned.has(token));

/** The same query with its bans as a processor. A sample gets new random numbers, as in rejection sampling. */
export function enforceBans(query: TokenQuery): TokenQuery {
  const { processors, banned } = query.rules;
  if (banned.size === 0) return query;
  const rules = { banned, processors: [...processors, banTokens(banned)] };
  if (query.type !== 'sample' || hasCutOffs(query.options)) return { ...query, rules };
  const random = randomFor(query.uniforms);
  return { ...query, rules, uniforms: [random(0, 0), random(0, 1)] };
}
