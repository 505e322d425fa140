import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Generator, PinnedModel, Precision } from '#job';
import { convertModel, loadTokenizer, readConfig } from '#model';
import { Network } from './decode/network.js';
import { cpuLimit, memoryLimit } from './devices/limits.js';
import { Engine } from './engine.js';
import { Lanes } from './schedule/lanes.js';

export interface EngineOptions {
  device: 'cpu' | 'cuda' | 'webgpu';
  precision: Precision;
  threads?: number;
  memoryBytes?: number;
}

export async function resolveDevice(_device: 'auto' | 'cpu' | 'cuda' | 'webgpu', precision?: Precision) {
  return Promise.resolve({
    device: 'cpu' as EngineOptions['device'],
    precision: precision ?? 'int8',
    description: 'CPU',
  });
}

export async function openGenerator(model: PinnedModel, options: EngineOptions): Promise<Generator> {
  const converted = await convertModel(model, options.precision);
  const { config } = readConfig(converted.folder);
  const threads = options.threads ?? cpuLimit();
  const lanes = Math.min(threads, 3);
  const [network, tokenizer] = await Promise.all([
    Network.open(converted, config, { threads: threads - lanes + 1 }),
    loadTokenizer(converted.folder),
  ]);
  const weights = statSync(join(dirname(converted.encoder), 'weights.bin')).size;
  const stepWeights =
    config.dModel *
    (config.decoderLayers * (6 * config.heads * config.dKv + (config.gated ? 3 : 2) * config.dFf) + config.vocabSize);
  const allowance = {
    bytes: (0.75 * (options.memoryBytes ?? memoryLimit()) - weights - 250e6) / lanes,
    rows: Number(process.env.ROWS ?? Math.max(72, Math.min(384, Math.round(6e9 / stepWeights)))),
    encoderTokens: Number(process.env.ENC ?? 1024),
    shelfRatio: Number(process.env.RATIO ?? 0.6),
    cacheBytes: 4,
  };
  return new Engine(
    config,
    tokenizer,
    new Lanes(
      Array.from({ length: lanes }, () => network),
      allowance,
    ),
  );
}
