import { describe, expect, test, vi } from 'vitest';
import { Prefix } from '#search';
import { convertModel } from '#network';
import { pinModel } from '#checkpoint';
import { writeSeededCheckpoint } from '../../../../bench/seeded-checkpoint.js';
import { scratchFolder } from '../../../../test/support/checkpoints.js';
import { generate, lanesHere, sources, withGenerator } from '../../../../test/support/generate.js';
import { cpu } from '../devices/cpu.js';
import { openNetwork } from './open-network.js';
import { rankAlong } from './probe.js';

const vocabSize = 2500;

function wideModel(adjust) {
  const id = scratchFolder();
  const layers = { num_heads: 2, num_layers: 1, num_decoder_layers: 1 };
  writeSeededCheckpoint(id, { config: { vocab_size: vocabSize, d_model: 32, d_kv: 64, d_ff: 64, ...layers }, adjust });
  return pinModel({ name: 'wide', id });
}

const model = await wideModel();
const searches = [
  { type: 'beam', beams: 4, groups: 2, diversityPenalty: 0.5 },
  { type: 'sample', count: 4, temperature: 0.6 },
  { type: 'sample', count: 3 },
  { type: 'sample', count: 2, topP: 0.9 },
];

describe('a vocabulary of several tiles', () => {
  test('has the log-probabilities of float32, which has one tile', async () => {
    const logProbsIn = async (precision, tiles) => {
      const network = await openNetwork(await convertModel(model, precision), cpu, 1);
      expect(network.tiles.count).toBe(tiles);
      const ranks = rankAlong(network, [9, 2400, 1], [1500, 7], vocabSize);
      network.close();
      return ranks.flatMap((choices) => choices.toSorted((a, b) => a.token - b.token));
    };
    const [got, wanted] = [await logProbsIn('int8', 3), await logProbsIn('float32', 1)];
    expect(got.map(({ token }) => token)).toEqual(wanted.map(({ token }) => token));
    const gaps = got.map(({ logProb }, i) => Math.abs(logProb - wanted[i].logProb));
    expect(gaps.reduce((a, b) => a + b) / gaps.length).toBeLessThan(0.1);
  });

  test('gives the same draws whether tiles are skipped or not', () =>
    withGenerator(model, { threads: 1 }, async (generator) => {
      // This penalty is 1 in float32, but makes every choice look at whole rows.
      const [skipping, whole] = await Promise.all(
        [1, 1 + 1e-12].map((repetitionPenalty) =>
          generate(generator, sources.slice(0, 6), { searches, repetitionPenalty, maxNewTokens: 3 }),
        ),
      );
      expect(skipping).toEqual(whole);
    }));

  test('gives bit-equal draws alone and in a batch of more rows than are scored at once', () =>
    withGenerator(model, { threads: 1 }, async (generator) => {
      const recipe = { searches, maxNewTokens: 20 };
      const texts = Array.from({ length: 20 }, (_, i) => `Tablet ${i}`);
      const together = await generate(generator, texts, recipe);
      for (const i of [0, 9, 19]) expect(await generate(generator, [texts[i]], recipe)).toEqual([together[i]]);
    }));

  test('fails a source for a NaN in any tile', async () => {
    const poisoned = await wideModel((name, values) => name === 'lm_head.weight' && (values[1200 * 32] = NaN));
    const outcomes = await withGenerator(poisoned, {}, (generator) => generate(generator, ['No.'], { searches }));
    expect(outcomes).toEqual([{ error: expect.stringContaining('NaN') }]);
  });
});

describe('banUnknown', () => {
  // Nine in ten of this model's tokens lie past its tokenizer's vocabulary.
  const options = { banUnknown: true };
  const isWritten = (token) => token === 1 || (token >= 3 && token < 259);

  test.each([{ type: 'greedy' }, ...searches])('keeps %j to tokens that are written, alone and in a batch', (search) =>
    withGenerator(model, { threads: 1, lanes: lanesHere() }, async (generator) => {
      const taken = vi.spyOn(Prefix.prototype, 'extend');
      const recipe = { searches: [search], maxNewTokens: 6 };
      const together = await generate(generator, sources.slice(0, 5), recipe, options);
      expect(taken.mock.calls.filter(([token]) => !isWritten(token))).toEqual([]);
      expect(await generate(generator, [sources[3]], recipe, options)).toEqual([together[3]]);
      await generate(generator, sources.slice(0, 5), recipe);
      expect(taken.mock.calls.some(([token]) => !isWritten(token))).toBe(true);
      taken.mockRestore();
    }),
  );

  test("draws the other tokens in their own proportions, with the model's log-probabilities", () =>
    withGenerator(model, { threads: 1 }, async (generator) => {
      const first = (search) => generate(generator, ['No.'], { searches: [search], maxNewTokens: 1 }, options);
      const [{ draws: best }] = await first({ type: 'beam', beams: 64 });
      const [{ draws }] = await first({ type: 'sample', count: 1000, temperature: 2 });
      const weights = best.map(({ logProb }) => Math.exp(logProb / 2));
      for (const [i, { logProb }] of best.slice(0, 5).entries()) {
        const wanted = (1000 * weights[i]) / weights.reduce((a, b) => a + b);
        const drawn = draws.filter((draw) => draw.logProb === logProb).length;
        expect(Math.abs(drawn - wanted)).toBeLessThan(4 * Math.sqrt(wanted) + 1);
      }
    }));
});
