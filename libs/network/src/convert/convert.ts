import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '#errors';
import { type Checkpoint, fetchModel, openCheckpoint, type PinnedModel, type Precision } from '#checkpoint';
import { cacheFolder, makeWhole } from '#store';
import { type ModelSpec, readConfig } from '#checkpoint';
import { buildDecoder } from '../graph/decoder.js';
import { buildEncoder } from '../graph/encoder.js';
import { buildOutput, type Tiles, tilesOf } from '../graph/output.js';
import { Transformer } from '../graph/transformer.js';
import { encodeGraph, Graph } from '#onnx';
import { FloatWeights } from './float-weights.js';
import { Int8Weights } from './int8-weights.js';
import { WeightFile, weightFileName } from './weight-file.js';

/** Part of the name of a converted model's folder: raise it whenever a graph or the weight file changes. */
const graphVersion = 5;

const builders = {
  encoder: buildEncoder,
  output: buildOutput,
  'decoder-grouped': (model: Transformer) => buildDecoder(model, 'grouped'),
  'decoder-quantised': (model: Transformer) => buildDecoder(model, 'quantised'),
  'decoder-standard': (model: Transformer) => buildDecoder(model, 'standard'),
};

/** The files of a model in one precision. */
export interface ConvertedModel {
  spec: ModelSpec;
  precision: Precision;
  tiles: Tiles;
  graph(name: keyof typeof builders): string;
  weights: string;
}

/** Fetches a model and writes its ONNX graphs into the cache, unless they are there. `folder` has its tokenizer. */
export async function convertModel(
  model: PinnedModel,
  precision: Precision,
): Promise<ConvertedModel & { folder: string }> {
  const { folder, adapterFolder } = await fetchModel(model);
  const name = [model, model.adapter].flatMap((part) => part?.digest.slice(0, 32) ?? []).join('-');
  const open = () => openCheckpoint(folder, adapterFolder);
  return { ...(await convertCheckpoint(name, readConfig(folder).spec, open, precision)), folder };
}

/** `name` must change whenever the weights do. Of two processes that convert at once, the first to finish is kept. */
export async function convertCheckpoint(
  name: string,
  spec: ModelSpec,
  open: () => Checkpoint,
  precision: Precision,
): Promise<ConvertedModel> {
  if (spec.dKv % 8 !== 0) throw new InputError(`The model's d_kv is ${spec.dKv}, and Karum needs a multiple of 8.`);
  const target = join(cacheFolder(), 'graphs', `${name}-${precision}-v${graphVersion}`);
  if (!existsSync(target)) {
    const checkpoint = open();
    try {
      await makeWhole(target, (draft) => writeGraphs(checkpoint, precision, draft));
    } catch (error) {
      if (!existsSync(target)) throw error;
    } finally {
      checkpoint.close();
    }
  }
  return {
    spec,
    precision,
    tiles: tilesOf(spec.vocabSize, precision),
    graph: (graph) => join(target, `${graph}.onnx`),
    weights: join(target, weightFileName),
  };
}

async function writeGraphs(checkpoint: Checkpoint, precision: Precision, folder: string): Promise<void> {
  await mkdir(folder);
  const file = new WeightFile(folder);
  try {
    for (const [name, build] of Object.entries(builders)) {
      const graph = new Graph();
      const weights =
        precision === 'int8'
          ? new Int8Weights(graph, checkpoint, file)
          : new FloatWeights(precision, graph, checkpoint, file);
      build(new Transformer(graph, checkpoint, weights), tilesOf(checkpoint.spec.vocabSize, precision));
      await writeFile(join(folder, `${name}.onnx`), encodeGraph(graph), { flush: true });
    }
  } finally {
    file.close();
  }
}
