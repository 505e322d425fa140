import { existsSync, readFileSync } from 'node:fs';
import type { ConvertedModel } from '#network';
import { type Ask, Prefix, randomFor } from '#search';
import { writeWhole } from '#store';
import { tensor, type Tensor } from '#onnx';
import type { Cache } from './cache.js';
import { Chooser } from './choose.js';
import { Decoder } from './decoder.js';
import type { Network } from './network.js';

const trial = { sources: 8, samples: 6, tokens: 48 };
/** Room for values that the trial did not meet. Anything larger still is clipped. */
const headroom = 1.25;

/**
 * The step of each channel of an int8 self-attention cache, as the decoder's inputs `scales.N`. The first use of a model
 * finds them by sampling from it with a float32 cache, and keeps them beside its weights.
 */
export async function cacheScales(
  model: ConvertedModel,
  openUnquantised: () => Promise<Network>,
): Promise<Record<string, Tensor>> {
  const path = `${model.weights}.cache-scales`;
  if (!existsSync(path)) {
    const network = await openUnquantised();
    const decoder = new Decoder(network);
    try {
      await sampleWidely(network, decoder);
      await writeWhole(path, new Uint8Array(scalesOf(decoder.past).buffer));
    } finally {
      decoder.free();
      await network.close();
    }
  }
  const scales = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
  const width = model.config.heads * model.config.dKv;
  const parts = Array.from({ length: scales.length / width }, (_, i) => scales.slice(i * width, (i + 1) * width));
  return Object.fromEntries(parts.map((part, i) => [`scales.${i}`, tensor(part)]));
}

/** Fills the decoder's cache with samples, from cool to hot, for sources of random tokens. */
async function sampleWidely(network: Network, decoder: Decoder): Promise<void> {
  const { vocabSize, startToken, endToken } = network.config;
  const { sources, samples, tokens } = trial;
  const random = randomFor('calibration');
  const chooser = new Chooser(network, { repetitionPenalty: 1, minNewTokens: tokens, endToken });
  decoder.reset({ rows: sources * samples, sources, sourceTokens: tokens, newTokens: tokens, minWidth: 2 });
  // Squaring favours low ids, which are the common tokens.
  const token = (source: number, i: number) =>
    i === tokens - 1 ? endToken : Math.floor(random(-1 - source, i) ** 2 * vocabSize);
  await decoder.add(
    Array.from({ length: sources }, (_, source) => Array.from({ length: tokens }, (_, i) => token(source, i))),
  );
  let prefixes = Array.from({ length: sources * samples }, () => new Prefix(startToken));
  for (let step = 0; step < tokens; step++) {
    const groups = Array.from({ length: sources }, (_, source) =>
      prefixes.slice(source * samples, (source + 1) * samples),
    );
    const asks = prefixes.map((prefix, row): Ask => {
      const options = { type: 'sample', count: 1, temperature: 0.6 * 1.3 ** (row % samples) } as const;
      return { type: 'draw', prefix, options, uniforms: [random(row, 2 * step), random(row, 2 * step + 1)] };
    });
    const answers = await chooser.answer(asks, await decoder.step(groups));
    prefixes = prefixes.map((prefix, row) => prefix.extend(answers[row].at(0)?.token ?? endToken, 0));
  }
}

function scalesOf(cache: Cache): Float32Array {
  const { heads, dKv } = cache.shape;
  const largest = new Float32Array(cache.blocks.length * heads * dKv).fill(1e-6);
  cache.blocks.forEach((block, i) => {
    new Float32Array(block.content().buffer).forEach((value, at) => {
      const channel = (i * heads + (Math.floor(at / (cache.positions * dKv)) % heads)) * dKv + (at % dKv);
      if (Number.isFinite(value)) largest[channel] = Math.max(largest[channel], Math.abs(value));
    });
  });
  return largest.map((value) => (value * headroom) / 127);
}
