import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openGenerator } from '#engine';
import { convertModel, pinModel, readConfig } from '#model';
import { recipeSchema } from '#search';
import { Network } from '../libs/engine/src/decode/network.js';
import { rankAlong } from '../libs/engine/src/decode/probe.js';
import { tinyCheckpoint, tinyNames } from './support/checkpoints.js';
import { publishedModels, recordedModel } from './support/recorded-models.js';

describe.each([...tinyNames, ...Object.keys(publishedModels)])('%s in float32', (name) => {
  const { forced, searches } = recordedModel(name);
  let model, generator;
  beforeAll(async () => {
    model = await pinModel({ name, id: publishedModels[name] ?? tinyCheckpoint(name) });
    generator = await openGenerator(model, { device: 'cpu', precision: 'float32' });
  });
  afterAll(() => generator.close());

  test('gives the log-probabilities that Transformers gives', async () => {
    const converted = await convertModel(model, 'float32');
    const network = await Network.open(converted, readConfig(converted.folder).config, { threads: 1 });
    for (const { sourceTokens, tokens, top } of forced) {
      const ranks = await rankAlong(network, sourceTokens, tokens, 3);
      const got = ranks.map((choices) => choices.map(({ token, logProb }) => [token, logProb]));
      expect(got).toEqual(top.map((best) => best.map(([token, logProb]) => [token, expect.closeTo(logProb, 3)])));
    }
    await network.close();
  });

  test.each(searches)('finds what Transformers finds: $name', async ({ source, recipe, results }) => {
    const [{ draws }] = await generator.generate({
      prefix: '',
      sources: [source],
      recipe: recipeSchema.parse(recipe),
      seed: 0,
    });
    expect(draws).toMatchObject(results.map(({ text, logProb }) => ({ text, logProb: expect.closeTo(logProb, 2) })));
  });
});
