import { type TokenQuery, type ScoredToken, Prefix } from '#search';
import { answerQueries } from './choose.js';
import { Decoder } from './decoder.js';
import type { Network } from './network.js';

/** Feeds the decoder a given target and gives the `k` likeliest tokens before each of its tokens. */
export function rankAlong(network: Network, source: number[], target: number[], k: number): ScoredToken[][] {
  const { startToken } = network.spec;
  const decoder = new Decoder(network);
  const rules = { processors: [], banned: new Set<number>() };
  try {
    decoder.reset({ rows: 1, sources: 1, sourceTokens: source.length, newTokens: target.length, minWidth: 1 });
    decoder.add([source]);
    const ranks: ScoredToken[][] = [];
    let prefix = new Prefix(startToken);
    for (const token of target) {
      const query: TokenQuery = { type: 'best', prefix, rules, k, penalise: 'logits' };
      ranks.push(...answerQueries(network, [query], decoder.step([[prefix]])));
      prefix = prefix.extend(token, 0);
    }
    return ranks;
  } finally {
    decoder.free();
  }
}
