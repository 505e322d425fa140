import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openGenerator } from '#engine';
import { fetchTokenizer, pinModel } from '#checkpoint';
import { recipeSchema } from '#schemas';
import { tinyAdapter, tinyAdapterNames } from './support/adapters.js';
import { tinyCheckpoint, tinyNames } from './support/checkpoints.js';
import { familyCases } from './support/families.js';
import { alongTargets, expectRecordedLogProbs } from './support/parity.js';
import { publishedModels, recordedModel } from './support/recorded-models.js';

// bart-large-cnn is a download of 1.6 GB.
const published = Object.keys(publishedModels).filter(
  (name) => name !== 'bart-large-cnn' || process.env.KARUM_TEST_LARGE,
);

describe.each([...tinyNames, ...published])('%s', (name) => {
  const { forced, searches } = recordedModel(name);
  const pair = familyCases[name]?.pair;
  let model, generator;
  beforeAll(async () => {
    model = await pinModel({ name, id: publishedModels[name] ?? tinyCheckpoint(name) });
    generator = await openGenerator(model, { device: 'cpu', precision: 'float32' });
  });
  afterAll(() => generator.close());

  test('cuts text into the tokens that Transformers does', async () => {
    const tokenizer = await fetchTokenizer(model);
    for (const { source, sourceTokens, target, tokens } of forced) {
      expect(tokenizer.encode(source, pair)).toEqual(sourceTokens);
      expect(target === undefined ? tokens : tokenizer.encodeTarget(target, pair)).toEqual(tokens);
    }
  });

  test('gives the log-probabilities that Transformers gives', () => expectRecordedLogProbs(model, forced));

  const given = forced.find(({ target }) => target !== undefined);
  test.runIf(given)('rates a given translation as Transformers does, less its forced tokens', async () => {
    const { source, target, logProbs } = given;
    const [[rating]] = await generator.rate({ prefix: '', ...pair, pairs: [{ source, targets: [target, 'a'] }] });
    expect(logProbs.length - rating.tokens).toBeLessThanOrEqual(1);
    expect(rating.logProb).toBeCloseTo(
      logProbs.slice(-rating.tokens).reduce((a, b) => a + b),
      1,
    );
  });

  test.each(searches)('finds what Transformers finds: $name', async ({ source, recipe, results }) => {
    const request = { prefix: '', sources: [source], recipe: recipeSchema.parse(recipe), seed: 0, ...pair };
    const [{ draws }] = await generator.generate(request);
    expect(draws).toMatchObject(results.map(({ text, logProb }) => ({ text, logProb: expect.closeTo(logProb, 2) })));
  });

  test.each([
    // Kinds of CPU round int8 differently, and flan-t5-small's gap is about 0.07.
    ['int8', 0.085],
    ['float16', 0.01],
  ])('stays close to them in %s', async (precision, tolerance) => {
    const gaps = (await alongTargets(model, precision, forced, 20)).map(({ wanted: [[token, logProb]], got }) =>
      Math.abs(new Map(got).get(token) - logProb),
    );
    expect(gaps.reduce((a, b) => a + b) / gaps.length).toBeLessThan(tolerance);
  });
});

test.each(tinyAdapterNames)("%s gives the log-probabilities of peft's merged model", async (name) => {
  const { folder, adapterFolder } = tinyAdapter(name);
  await expectRecordedLogProbs(
    await pinModel({ name, id: folder, adapter: adapterFolder }),
    recordedModel(name).forced,
  );
});

test('in int8, with the vocabulary in tiles, a beam is rated at the log-probability that it was found with', async () => {
  const model = await pinModel({ name: 't5-small', id: publishedModels['t5-small'] });
  const generator = await openGenerator(model, { device: 'cpu', precision: 'int8' });
  const [prefix, source] = ['translate English to German: ', 'The wall fell.'];
  const recipe = recipeSchema.parse({ searches: [{ type: 'beam', beams: 3 }] });
  const [{ draws }] = await generator.generate({ prefix, sources: [source], recipe, seed: 0 });
  const [ratings] = await generator.rate({ prefix, pairs: [{ source, targets: draws.map(({ text }) => text) }] });
  await generator.close();
  expect(ratings).toEqual(draws.map(({ logProb, tokens }) => ({ logProb: expect.closeTo(logProb, 3), tokens })));
});
