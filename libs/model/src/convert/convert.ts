import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '#errors';
import { engineVersion, type PinnedModel, type Precision } from '#job';
import { cacheFolder } from '#store';
import { fetchModel } from '../catalog/pin.js';
import { type Checkpoint, openCheckpoint } from '../checkpoint/checkpoint.js';
import { buildDecoder } from '../graph/decoder.js';
import { buildEncoder } from '../graph/encoder.js';
import { T5 } from '../graph/t5.js';
import { encodeGraph } from '../onnx/encode.js';
import { Graph } from '../onnx/graph.js';
import { Float32Weights } from './float-weights.js';
import { Int8Weights } from './int8-weights.js';
import { WeightFile } from './weight-file.js';

const weightsOf = { int8: Int8Weights, float32: Float32Weights, float16: Float32Weights, bfloat16: Float32Weights };
const builders = { encoder: buildEncoder, decoder: buildDecoder };

export interface ConvertedModel {
  /** The checkpoint's own folder, with its configuration and tokenizer. */
  folder: string;
  encoder: string;
  decoder: string;
}

/** Fetches a model and writes its ONNX graphs into the cache, unless they are there. */
export async function convertModel(model: PinnedModel, precision: Precision): Promise<ConvertedModel> {
  const { folder, adapterFolder } = await fetchModel(model);
  const name = [model.digest.slice(0, 32), model.adapter?.digest.slice(0, 32), precision, `v${engineVersion}`];
  const target = join(cacheFolder(), 'graphs', name.filter(Boolean).join('-'));
  if (!existsSync(target)) {
    const checkpoint = openCheckpoint(folder, adapterFolder);
    try {
      await mkdir(join(cacheFolder(), 'graphs'), { recursive: true });
      const draft = await mkdtemp(target + '.');
      await writeGraphs(checkpoint, precision, draft);
      await rename(draft, target).catch(() => rm(draft, { recursive: true }));
    } finally {
      checkpoint.close();
    }
  }
  return { folder, encoder: join(target, 'encoder.onnx'), decoder: join(target, 'decoder.onnx') };
}

async function writeGraphs(checkpoint: Checkpoint, precision: Precision, folder: string): Promise<void> {
  const { config } = checkpoint;
  if (config.dKv % 8 !== 0) throw new InputError(`The model's d_kv is ${config.dKv}; Karum needs a multiple of 8.`);
  const file = new WeightFile(folder);
  try {
    for (const [name, build] of Object.entries(builders)) {
      const graph = new Graph();
      build(new T5(graph, config, new weightsOf[precision](graph, checkpoint, file)));
      await writeFile(join(folder, `${name}.onnx`), encodeGraph(graph), { flush: true });
    }
  } finally {
    file.close();
  }
}
