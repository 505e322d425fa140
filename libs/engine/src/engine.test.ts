import { describe, expect, test, vi } from 'vitest';
import { select } from '#mbr';
import { pinModel } from '#checkpoint';
import { builtInRecipes } from '#schemas';
import { writeSeededCheckpoint } from '../../../bench/seeded-checkpoint.js';
import { scratchFolder, tinyCheckpoint } from '../../../test/support/checkpoints.js';
import { generate, lanesHere, sources, withGenerator } from '../../../test/support/generate.js';
import { makeTalkative } from '../../../test/support/talkative-weights.js';
import { Decoder } from './decode/decoder.js';

const model = await pinModel({ name: 'tiny', id: tinyCheckpoint('byt5') });
const pool = builtInRecipes['deep-past'];

const rowOf = (values, character) => values.subarray((character.charCodeAt(0) + 3) * 32).subarray(0, 32);

function changedModel(tensor, change) {
  const id = scratchFolder();
  const adjust = (name, values, config) => {
    makeTalkative(name, values, config);
    if (name === tensor) change(values);
  };
  const config = { d_model: 32, d_kv: 8, d_ff: 64, num_heads: 4, num_layers: 2, num_decoder_layers: 2 };
  writeSeededCheckpoint(id, { config, adjust });
  return pinModel({ name: 'changed', id });
}

describe.each(['int8', 'float32'])('in %s', (precision) => {
  test.each(['greedy', 'beam', 'deep-past', 'mbr'])('%s draws are bit-equal alone and in a batch', (name) =>
    withGenerator(model, { precision }, async (generator) => {
      const together = await generate(generator, sources, builtInRecipes[name]);
      for (const [i, source] of sources.entries()) {
        expect(await generate(generator, [source], builtInRecipes[name])).toEqual([together[i]]);
      }
    }),
  );

  test('threads and memory change nothing, even when the searches of a source must take turns', async () => {
    const run = (options) => withGenerator(model, { precision, ...options }, (one) => generate(one, sources, pool));
    const wanted = await run({ threads: 1 });
    expect(await run({ threads: 5 })).toEqual(wanted);
    expect(await run({ threads: 2, memoryBytes: 1 })).toEqual(wanted);
  });

  test('a NaN logit fails its row with a reason, and no other row', async () => {
    const poisoned = await changedModel('shared.weight', (rows) => (rowOf(rows, '#')[0] = NaN));
    await withGenerator(poisoned, { precision, threads: 1 }, async (generator) => {
      const recipe = { ...pool, maxNewTokens: 1 };
      const [before, bad, after] = await generate(generator, ['one', 'no #', 'two'], recipe);
      expect(bad).toEqual({ error: expect.stringContaining('NaN') });
      expect([before, after]).toEqual(await generate(generator, ['one', 'two'], recipe));
      expect(before.draws).toHaveLength(24);
    });
  });
});

test('lanes on their own threads give the same draws as they refill and run later rounds', async () => {
  const many = Array.from({ length: 60 }, (_, i) => `${sources[i % 12]} ${i}`);
  const run = (options) =>
    withGenerator({ ...model, parameters: 5e8 }, options, (one) => generate(one, many, builtInRecipes.mbr));
  expect(await run({ threads: 3 })).toEqual(await run({ threads: 1, lanes: lanesHere() }));
});

test('int8 draws are the same in waves and in a batch that refills', async () => {
  const step = vi.spyOn(Decoder.prototype, 'step');
  const run = async (parameters) => {
    step.mockClear();
    const outcomes = await withGenerator({ ...model, parameters }, { threads: 1, lanes: lanesHere() }, (one) =>
      generate(one, sources, pool),
    );
    const positions = step.mock.calls.map(([groups]) => new Set(groups.flat().map(({ length }) => length)).size);
    return { outcomes, mostPositions: Math.max(...positions) };
  };
  const [refilled, inWaves] = [await run(5e8), await run(model.parameters)];
  step.mockRestore();
  expect(refilled.outcomes).toEqual(inWaves.outcomes);
  expect(inWaves.mostPositions).toBe(1);
  expect(refilled.mostPositions).toBeGreaterThan(1);
});

test('a source is encoded once, and each distinct prefix is computed once', async () => {
  const [add, step] = ['add', 'step'].map((method) => vi.spyOn(Decoder.prototype, method));
  const searches = [{ type: 'greedy' }, { type: 'beam', beams: 1 }, { type: 'sample', count: 9, topK: 1 }];
  const [{ draws }] = await withGenerator(model, { lanes: lanesHere() }, (generator) =>
    generate(generator, ['The wall'], { searches }),
  );
  expect(new Set(draws.map(({ text }) => text)).size).toBe(1);
  expect(add).toHaveBeenCalledOnce();
  expect(new Set(step.mock.calls.map(([groups]) => groups.flat().length))).toEqual(new Set([1]));
  vi.restoreAllMocks();
});

test('a later round runs only for the sources whose pool disagrees', () =>
  withGenerator(model, {}, async (generator) => {
    const first = { type: 'sample', count: 3, temperature: 0.3 };
    const second = { type: 'sample', count: 5 };
    const full = await generate(generator, sources, { searches: [first, second] });
    const agreements = full.map(
      ({ draws }) => select(draws.slice(0, 3), { utility: 'bleu-chrf', tokenize: 'char' }).confidence,
    );
    const unlessAgreed = agreements.toSorted((a, b) => a - b)[10];
    const spared = await generate(generator, sources, {
      searches: [first, { ...second, unlessAgreed }],
      tokenize: 'char',
    });
    expect(spared).toEqual(
      full.map(({ draws }, i) => ({ draws: agreements[i] >= unlessAgreed ? draws.slice(0, 3) : draws })),
    );
    expect(new Set(spared.map(({ draws }) => draws.length))).toEqual(new Set([3, 8]));
  }));

test('another seed gives other samples and the same beams', () =>
  withGenerator(model, {}, async (generator) => {
    const [[a], [b]] = await Promise.all([1, 2].map((seed) => generate(generator, ['The wall'], pool, { seed })));
    expect(a.draws.slice(0, 6)).toEqual(b.draws.slice(0, 6));
    expect(a.draws.slice(6)).not.toEqual(b.draws.slice(6));
  }));

test('a source past the limit gets an error, and a draw that hits its limit is marked cut', () =>
  withGenerator(model, {}, async (generator) => {
    const [long, short] = await generate(generator, ['x'.repeat(2048), 'No.'], {
      ...builtInRecipes.greedy,
      maxNewTokens: 3,
    });
    expect(long.error).toMatch(/2049 tokens.*at most 2048/);
    expect(short.draws).toMatchObject([{ stopped: 'cut' }]);
  }));

test('stopLoops gives up on a hypothesis that repeats itself', async () => {
  const stammering = await changedModel('lm_head.weight', (rows) => {
    rowOf(rows.fill(0), 'a').fill(1);
    rowOf(rows, 'b').fill(-1);
  });
  await withGenerator(stammering, {}, async (generator) => {
    const recipe = { ...builtInRecipes.greedy, maxNewTokens: 200 };
    const [[paid], [spared]] = await Promise.all(
      [false, true].map((stopLoops) => generate(generator, ['The wall'], { ...recipe, stopLoops })),
    );
    expect(paid.draws).toMatchObject([{ stopped: 'cut' }]);
    expect(spared.draws).toMatchObject([{ stopped: 'looping' }]);
    expect(spared.draws[0].text.length).toBeLessThan(paid.draws[0].text.length / 2);
  });
});

test('an aborted request stops, and the next one is unharmed', () =>
  withGenerator(model, {}, async (generator) => {
    const wanted = await generate(generator, sources, pool);
    const stop = new AbortController();
    const aborted = generate(generator, sources, pool, {
      signal: stop.signal,
      onSource: () => stop.abort(new Error('enough')),
    });
    await expect(aborted).rejects.toThrow('enough');
    expect(await generate(generator, sources, pool)).toEqual(wanted);
  }));

test.each([{}, { topK: 3 }, { topP: 0.8 }, { epsilon: 0.05 }])(
  'samples follow the model, with cut-offs %o',
  (cutOffs) =>
    withGenerator(model, { precision: 'float32' }, async (generator) => {
      const count = 1000;
      const first = (search) => generate(generator, ['The wall'], { searches: [search], maxNewTokens: 1 });
      const [{ draws: best }] = await first({ type: 'beam', beams: 64 });
      const [{ draws }] = await first({ type: 'sample', count, temperature: 0.8, ...cutOffs });
      const normalised = (weights) => weights.map((weight) => weight / weights.reduce((a, b) => a + b));
      const all = normalised(best.map(({ logProb }) => Math.exp(logProb / 0.8)));
      const { topK = Infinity, topP = 1, epsilon = 0 } = cutOffs;
      const before = (i) => all.slice(0, i).reduce((a, b) => a + b, 0);
      const wanted = normalised(all.map((p, i) => (i < topK && before(i) < topP && p >= epsilon ? p : 0)));
      for (const [i, p] of wanted.slice(0, 10).entries()) {
        const drawn = draws.filter(({ logProb }) => logProb === best[i].logProb).length;
        expect(Math.abs(drawn - count * p)).toBeLessThanOrEqual(4 * Math.sqrt(count * p * (1 - p)));
      }
    }),
);

test('with only a temperature, far more than 50 tokens can be drawn', () =>
  withGenerator(model, {}, async (generator) => {
    const recipe = { searches: [{ type: 'sample', count: 1000, temperature: 100 }], maxNewTokens: 1 };
    const [{ draws }] = await generate(generator, ['The wall'], recipe);
    expect(new Set(draws.map(({ logProb }) => logProb)).size).toBeGreaterThan(200);
  }));

test('a round trip through the tokenizer drops what it cannot read', async () =>
  withGenerator(await pinModel({ name: 'mt5', id: tinyCheckpoint('mt5') }), {}, async (generator) => {
    expect(await generator.roundTrip(['A B', 'Aš-B'])).toEqual([
      { text: 'A B', tokens: 4 },
      { text: 'A-B', tokens: 5 },
    ]);
  }));

test('a generator may be closed twice, and then refuses work', async () => {
  const generator = await withGenerator(model, {}, (open) => open);
  await generator.close();
  await expect(generate(generator, ['No.'], pool)).rejects.toThrow('The model was closed');
});

describe('a model with language tokens and absolute positions', async () => {
  const nllb = await pinModel({ name: 'nllb', id: tinyCheckpoint('nllb') });
  const pair = { from: 'en', to: 'de' };

  test.each([1e6, 5e8])('gives bit-equal draws alone and in a batch, with %i parameters', (parameters) =>
    withGenerator({ ...nllb, parameters }, { threads: 1 }, async (generator) => {
      const recipe = { ...builtInRecipes.mbr, maxNewTokens: 12 };
      const together = await generate(generator, sources.slice(0, 10), recipe, pair);
      for (const i of [0, 4, 9]) expect(await generate(generator, [sources[i]], recipe, pair)).toEqual([together[i]]);
    }),
  );

  test('keeps to its positions, counts no forced token, and needs its languages', () =>
    withGenerator(nllb, {}, async (generator) => {
      const upTo = (n) => ({ ...builtInRecipes.greedy, minNewTokens: n, maxNewTokens: n });
      const [long, short] = await generate(generator, ['x'.repeat(198), 'No.'], upTo(300), pair);
      expect(long.error).toMatch(/201 tokens.*at most 200/);
      expect(short.draws).toMatchObject([{ tokens: 199, stopped: 'cut' }]);
      expect((await generate(generator, ['No.'], upTo(3), pair))[0].draws).toMatchObject([{ tokens: 3 }]);
      await expect(generate(generator, ['No.'], upTo(3))).rejects.toThrow(/Give --from/);
    }));
});
