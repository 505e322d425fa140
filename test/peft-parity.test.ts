import { expect, test } from 'vitest';
import { convertModel, pinModel, readConfig } from '#model';
import { Network } from '../libs/engine/src/decode/network.js';
import { rankAlong } from '../libs/engine/src/decode/probe.js';
import { tinyAdapter, tinyAdapterNames } from './support/adapters.js';
import { recordedModel } from './support/recorded-models.js';

test.each(tinyAdapterNames)("%s gives the log-probabilities of peft's merged model", async (name) => {
  const { folder, adapterFolder } = tinyAdapter(name);
  const converted = await convertModel(await pinModel({ name, id: folder, adapter: adapterFolder }), 'float32');
  const network = await Network.open(converted, readConfig(folder).config, { threads: 1 });
  for (const { sourceTokens, tokens, top } of recordedModel(name).forced) {
    const ranks = await rankAlong(network, sourceTokens, tokens, 3);
    const got = ranks.map((choices) => choices.map(({ token, logProb }) => [token, logProb]));
    expect(got).toEqual(top.map((best) => best.map(([token, logProb]) => [token, expect.closeTo(logProb, 3)])));
  }
  await network.close();
});
