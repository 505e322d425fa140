import { type Ask, type Choice, Prefix } from '#search';
import { Chooser } from './choose.js';
import { Decoder } from './decoder.js';
import type { Network } from './network.js';

/** Feeds the decoder a given target and gives the `k` likeliest tokens before each of its tokens. */
export async function rankAlong(network: Network, source: number[], target: number[], k: number): Promise<Choice[][]> {
  const { startToken, endToken } = network.config;
  const decoder = new Decoder(network);
  const chooser = new Chooser(network, { repetitionPenalty: 1, minNewTokens: 0, endToken });
  try {
    decoder.reset({ rows: 1, sources: 1, sourceTokens: source.length, newTokens: target.length, minWidth: 1 });
    await decoder.add([source]);
    const ranks: Choice[][] = [];
    let prefix = new Prefix(startToken);
    for (const token of target) {
      const ask: Ask = { type: 'best', prefix, k, penalise: 'logits' };
      ranks.push(...(await chooser.answer([ask], await decoder.step([[prefix]]))));
      prefix = prefix.extend(token, 0);
    }
    return ranks;
  } finally {
    decoder.free();
  }
}
