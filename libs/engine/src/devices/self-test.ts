import { type Precision, seededCheckpoint, type T5Config } from '#checkpoint';
import { convertCheckpoint } from '#network';
import { openNetwork } from '../decode/open-network.js';
import { rankAlong } from '../decode/probe.js';
import { cpu } from './cpu.js';
import type { Device } from './device.js';

// oxfmt-ignore
const config: T5Config = {
  vocabSize: 64, dModel: 64, dKv: 64, dFf: 128, heads: 2, encoderLayers: 1, decoderLayers: 2, buckets: 32, maxDistance: 128,
  epsilon: 1e-6, activation: 'gelu-tanh', gated: true, biasInEveryLayer: false, scaleOutput: true, startToken: 0, endToken: 1,
};
const tolerances: Record<Precision, number> = { float32: 1e-3, float16: 0.05, bfloat16: 0.2, int8: 0.2 };

async function logProbsOn(device: Device, precision: Precision): Promise<number[]> {
  const model = await convertCheckpoint('self-test', config, () => seededCheckpoint(config, 'self-test'), precision);
  const network = await openNetwork(model, device, 1);
  try {
    const ranks = await rankAlong(network, [9, 33, 4, 60, 17, 5, 1], [12, 7, 41, 3], config.vocabSize);
    return ranks.flatMap((choices) => choices.toSorted((a, b) => a.token - b.token).map(({ logProb }) => logProb));
  } finally {
    await network.close();
  }
}

/** Runs a small seeded model and gives the largest gap from the CPU's float32 log-probabilities. Throws if it is wide. */
export async function selfTest(device: Device, precision: Precision): Promise<number> {
  const got = await logProbsOn(device, precision);
  const wanted = await logProbsOn(cpu, 'float32');
  const gap = Math.max(...wanted.map((logProb, i) => Math.abs(logProb - got[i])));
  if (!(gap <= tolerances[precision]))
    throw new Error(`Its ${precision} log-probabilities are up to ${gap} from the CPU's.`);
  return gap;
}
