import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sampleWithCutOffs } from './cut-offs.js';
import { Prefix } from './prefix.js';
import { randomFor } from './random.js';
import { generationSchema } from './options.js';
import { divide, newTokenLimit, startSearch } from './start.js';

const end = 1;

/** Runs one search against `model`, which gives a prefix's log-probability for each token. */
function run(search, model, rules = {}) {
  const recipe = generationSchema.parse({ searches: [search] });
  const all = {
    start: new Prefix(0),
    endToken: end,
    maxLength: 9,
    repetitionPenalty: 1,
    loops: () => false,
    ...rules,
  };
  const machine = startSearch(recipe, divide(recipe, 0, Infinity)[0][0], all, 0, '');
  while (machine.width > 0) {
    const best = ({ prefix, k }) =>
      model(prefix.tokens())
        .map((logProb, token) => ({ token, logProb, score: logProb }))
        .sort((a, b) => b.score - a.score)
        .slice(0, k);
    machine.advance(machine.queries().map(best));
  }
  return machine
    .results()
    .map(({ prefix, stopped }) => ({ tokens: prefix.tokens(), logProb: prefix.logProb, stopped }));
}

describe('beam search', () => {
  const twoTokens = (tokens) => (tokens.length < 2 ? [-90, -90, -1, -2, -3] : [-90, -1, -90, -90, -90]);

  test('a huge diversity penalty gives each group another first token, and leaves logProb unpenalised', () => {
    expect(run({ type: 'beam', beams: 2, groups: 2, diversityPenalty: 1e6 }, twoTokens)).toEqual([
      { tokens: [2, 2, end], logProb: -3 },
      { tokens: [3, 3, end], logProb: -5 },
    ]);
  });

  test.each([
    [-0.99, [end]],
    [-1.01, [2, 2, end]],
  ])('two tokens and the end at -1 each score -1, against ending at once at %f', (atOnce, tokens) => {
    const model = (before) => (before.length === 0 ? [-90, atOnce, -1, -50, -50] : twoTokens(before));
    expect(run({ type: 'beam', beams: 2, keep: 1 }, model)).toMatchObject([{ tokens }]);
  });

  test('a beam as wide as the whole tree finds the likeliest sequence', async () => {
    await fc.assert(
      fc.property(fc.nat(), (seed) => {
        const model = (tokens) => [0, 1, 2, 3].map((token) => -5 * randomFor([seed, tokens])(0, token));
        const best = (tokens) =>
          tokens.at(-1) === end || tokens.length === 3
            ? 0
            : Math.max(...model(tokens).map((p, t) => p + best([...tokens, t])));
        const [found] = run({ type: 'beam', beams: 64, lengthPenalty: 0 }, model, { maxLength: 3 });
        expect(found.logProb).toBeCloseTo(best([]), 9);
      }),
    );
  });

  test('a looping beam is stopped and ranks below a sound one', () => {
    const model = (tokens) => (tokens[0] === 3 && tokens.length > 3 ? [-90, -2, -90, -90] : [-90, -90, -0.1, -1]);
    const loops = (prefix) => prefix.tokens().join() === '2,2';
    const results = run({ type: 'beam', beams: 4 }, model, { loops, maxLength: 6 });
    expect(results[0].stopped).not.toBe('looping');
    expect(results.some(({ tokens }) => tokens.join().startsWith('2,2,'))).toBe(false);
  });
});

test('equal prefixes that grow in step are one object, which knows its tokens and names each once', async () => {
  const paths = fc.array(fc.array(fc.nat(2), { minLength: 9, maxLength: 9 }), { minLength: 1 });
  await fc.assert(
    fc.property(paths, fc.integer({ min: 1, max: 4 }), (paths, readEvery) => {
      const root = new Prefix(0);
      let prefixes = paths.map(() => root);
      for (let length = 1; length <= 9; length++) {
        prefixes = prefixes.map((prefix, i) => prefix.extend(paths[i][length - 1], -1));
        const wanted = paths.map((path) => path.slice(0, length));
        expect(new Set(prefixes).size).toBe(new Set(wanted.map(String)).size);
        const read = [...paths.keys()].filter((i) => (length + i) % readEvery === 0);
        expect(read.map((i) => prefixes[i].tokens())).toEqual(read.map((i) => wanted[i]));
      }
      expect(prefixes.map(({ seen }) => seen.count)).toEqual(paths.map((path) => new Set([0, ...path]).size));
    }),
  );
});

test('a draw with cut-offs from a short list is the draw from the whole one, or queries for more', async () => {
  const share = fc.integer({ min: 1, max: 99 }).map((n) => n / 100);
  const cutOffs = fc.record(
    { topK: fc.integer({ min: 1, max: 9 }), topP: share, epsilon: share.map((n) => n / 3) },
    { requiredKeys: [] },
  );
  await fc.assert(
    fc.property(fc.array(share, { minLength: 8, maxLength: 20 }), cutOffs, share, (weights, options, uniform) => {
      const total = weights.reduce((a, b) => a + b);
      const all = weights
        .toSorted((a, b) => b - a)
        .map((weight, token) => ({ token, score: Math.log(weight / total) }));
      const drawn = sampleWithCutOffs(all, options, uniform + 1e-4, true);
      const fromShort = sampleWithCutOffs(all.slice(0, 5), options, uniform + 1e-4, false);
      // Any one of these means that no token past the list can survive, so the list must do.
      const { topK = Infinity, topP = 1, epsilon = 0 } = options;
      const mass = all.slice(0, 5).reduce((sum, { score }) => sum + Math.exp(score), 0);
      const cutShort = topK === Infinity && (topP < 1 ? mass > topP + 1e-9 : Math.exp(all[4].score) < epsilon);
      expect(topK <= 5 || cutShort ? [drawn] : [undefined, drawn]).toContain(fromShort);
      expect(drawn.token).toBeLessThan(options.topK ?? Infinity);
    }),
  );
});

test('random numbers are spread evenly, within a stream and across streams', () => {
  const random = randomFor('key');
  const cells = Array(100).fill(0);
  for (let n = 0; n < 100_000; n++) cells[Math.floor(10 * random(0, n)) * 10 + Math.floor(10 * random(1, n))]++;
  expect(cells.reduce((sum, count) => sum + (count - 1000) ** 2 / 1000, 0)).toBeLessThan(150);
});

test('the default length limit leaves room for a translation three times as long, up to 4,096 tokens', () => {
  expect(newTokenLimit(generationSchema.parse({ searches: [{ type: 'greedy' }] }), 40)).toBeGreaterThan(120);
  expect(newTokenLimit(generationSchema.parse({ searches: [{ type: 'greedy' }] }), 2048)).toBe(4096);
});

test.each([
  [{ searches: [{ type: 'greedy' }], temprature: 1 }, 'temprature'],
  [{ searches: [{ type: 'beam', beams: 5, groups: 2, diversityPenalty: 1 }] }, 'multiple of groups'],
  [{ searches: [{ type: 'beam', beams: 4, groups: 2 }] }, 'diversityPenalty'],
  [{ searches: [{ type: 'beam', beams: 4, keep: 5 }] }, 'keep'],
  [{ searches: Array(2).fill({ type: 'sample', count: 1000 }) }, 'at most 1024'],
])('a faulty recipe is refused: %j', (recipe, cause) => {
  expect(() => generationSchema.parse(recipe)).toThrow(cause);
});
