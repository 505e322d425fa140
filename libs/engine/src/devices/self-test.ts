import { architectureOf, type Precision, seededCheckpoint } from '#checkpoint';
import { convertCheckpoint } from '#network';
import { openNetwork } from '../decode/open-network.js';
import { rankAlong } from '../decode/probe.js';
import { cpu } from './cpu.js';
import type { Device } from './device.js';

const sizes = { vocab_size: 64, d_model: 64, d_ff: 128, num_heads: 2, num_layers: 1, num_decoder_layers: 2 };
const architecture = architectureOf({ model_type: 't5', feed_forward_proj: 'gated-gelu', ...sizes }, 'self-test');
const { spec } = architecture;
const tolerances: Record<Precision, number> = { float32: 1e-3, float16: 0.05, bfloat16: 0.2, int8: 0.2 };

async function logProbsOn(device: Device, precision: Precision): Promise<number[]> {
  const model = await convertCheckpoint(
    'self-test',
    spec,
    () => seededCheckpoint(architecture, 'self-test'),
    precision,
  );
  const network = await openNetwork(model, device, 1);
  try {
    const ranks = rankAlong(network, [9, 33, 4, 60, 17, 5, 1], [12, 7, 41, 3], spec.vocabSize);
    return ranks.flatMap((choices) => choices.toSorted((a, b) => a.token - b.token).map(({ logProb }) => logProb));
  } finally {
    network.close();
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
