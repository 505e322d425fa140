import { readChecked, writeChecked } from '#checkpoint';
import type { ConvertedModel } from '#network';
import { banTokens, Prefix, randomFor, type TokenQuery } from '#search';
import { tensor } from '#onnx';
import type { KvCache } from './cache.js';
import { answerQueries } from './choose.js';
import { Decoder } from './decoder.js';
import type { Device } from '../devices/device.js';
import { Network, type Scales } from './network.js';

const trial = { sources: 8, samples: 6, tokens: 48 };
/** Room for values that the trial did not meet. Anything larger still is clipped. */
const headroom = 1.25;

/** Loads a model onto a device. `threads` is how many work on one run, the caller's included. */
export async function openNetwork(model: ConvertedModel, device: Device, threads: number): Promise<Network> {
  const scales = model.precision === 'int8' ? await cacheScales(model, device, threads) : undefined;
  return Network.open(model, device, threads, scales);
}

/**
 * The step of each channel of an int8 self-attention cache, as the decoder's inputs `scales.N`. The first use of a model
 * finds them by sampling from it with a float32 cache, and keeps them beside its weights.
 */
async function cacheScales(model: ConvertedModel, device: Device, threads: number): Promise<Scales> {
  const path = `${model.weights}.cache-scales`;
  let bytes: Uint8Array | undefined = await readChecked(path);
  if (!bytes) {
    const network = await Network.open(model, device, threads);
    const decoder = new Decoder(network);
    try {
      sampleWidely(network, decoder);
      bytes = new Uint8Array(scalesOf(decoder.past).buffer);
      await writeChecked(path, bytes);
    } finally {
      decoder.free();
      network.close();
    }
  }
  const scales = new Float32Array(new Uint8Array(bytes).buffer);
  const width = model.spec.heads * model.spec.dKv;
  const parts = Array.from({ length: scales.length / width }, (_, i) => scales.slice(i * width, (i + 1) * width));
  return Object.fromEntries(parts.map((part, i) => [`scales.${i}`, tensor(part)]));
}

/** Fills the decoder's cache with samples, from cool to hot, for sources of random tokens. */
function sampleWidely(network: Network, decoder: Decoder): void {
  const { vocabSize, startToken, endToken } = network.spec;
  const { sources, samples, tokens } = trial;
  const random = randomFor('calibration');
  const rules = { processors: [banTokens([endToken])], banned: new Set<number>() };
  decoder.reset({ rows: sources * samples, sources, sourceTokens: tokens, newTokens: tokens, minWidth: 2 });
  // Squaring favours low ids, which are the common tokens.
  const token = (source: number, i: number) =>
    i === tokens - 1 ? endToken : Math.floor(random(-1 - source, i) ** 2 * vocabSize);
  decoder.add(
    Array.from({ length: sources }, (_, source) => Array.from({ length: tokens }, (_, i) => token(source, i))),
  );
  let prefixes = Array.from({ length: sources * samples }, () => new Prefix(startToken));
  const bySource = () => Array.from({ length: sources }, (_, i) => prefixes.slice(i * samples, (i + 1) * samples));
  for (let step = 0; step < tokens; step++) {
    const queries = prefixes.map((prefix, row): TokenQuery => {
      const options = { type: 'sample', count: 1, temperature: 0.6 * 1.3 ** (row % samples) } as const;
      return { type: 'sample', prefix, rules, options, uniforms: [random(row, 2 * step), random(row, 2 * step + 1)] };
    });
    const answers = answerQueries(network, queries, decoder.step(bySource()));
    prefixes = prefixes.map((prefix, row) => prefix.extend(answers[row].at(0)?.token ?? endToken, 0));
  }
}

function scalesOf(cache: KvCache): Float32Array {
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
