import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '#errors';
import { type Checkpoint, fetchModel, openCheckpoint, type PinnedModel, type Precision } from '#checkpoint';
import { cacheFolder, makeWhole } from '#store';
import { hashFile, matchesHashes, type ModelSpec, readConfig, readHashes, writeChecked } from '#checkpoint';
import { buildDecoder } from '../graph/decoder.js';
import { buildEncoder } from '../graph/encoder.js';
import { buildOutput, type Tiles, tilesOf } from '../graph/output.js';
import { Grid } from '../graph/grid.js';
import { RaggedGrid } from '../graph/ragged-grid.js';
import { Transformer } from '../graph/transformer.js';
import { encodeGraph, Graph } from '#onnx';
import { FloatWeights } from './float-weights.js';
import { Int8Weights } from './int8-weights.js';
import { WeightFile, weightFileName } from './weight-file.js';

/** Part of the name of a converted model's folder: raise it whenever a graph or the weight file changes. */
const graphVersion = 7;

const builders = {
  'encoder-cpu': (model: Transformer) => buildEncoder(model, new RaggedGrid(model)),
  'encoder-gpu': (model: Transformer) => buildEncoder(model, new Grid(model)),
  output: buildOutput,
  'decoder-cpu': (model: Transformer) => buildDecoder(model, new RaggedGrid(model), 'grouped'),
  'decoder-quantised': (model: Transformer) => buildDecoder(model, new RaggedGrid(model), 'quantised'),
  'decoder-webgpu': (model: Transformer) => buildDecoder(model, new Grid(model), 'grouped'),
  'decoder-cuda': (model: Transformer) => buildDecoder(model, new Grid(model), 'standard'),
};

/** The files of a model in one precision. */
export interface ConvertedModel {
  spec: ModelSpec;
  precision: Precision;
  tiles: Tiles;
  graph(name: keyof typeof builders): string;
  weights: string;
}

const nameOf = (model: PinnedModel) =>
  [model, model.adapter].flatMap((part) => part?.digest.slice(0, 32) ?? []).join('-');
const folderOf = (name: string, precision: Precision) =>
  join(cacheFolder(), 'graphs', `${name}-${precision}-v${graphVersion}`);

/** For a model that is used once, such as a checkpoint that is validated. */
export const forgetConverted = (model: PinnedModel, precision: Precision): Promise<void> =>
  rm(folderOf(nameOf(model), precision), { recursive: true, force: true });

/** Fetches a model and writes its ONNX graphs into the cache, unless they are there undamaged. `folder` has its tokenizer. */
export async function convertModel(
  model: PinnedModel,
  precision: Precision,
): Promise<ConvertedModel & { folder: string }> {
  const { folder, adapterFolder } = await fetchModel(model);
  const open = () => openCheckpoint(folder, adapterFolder);
  // Fetching again confirms that the files which were converted are the ones that the name stands for.
  const converted = await convertCheckpoint(nameOf(model), readConfig(folder).spec, open, precision, () =>
    fetchModel(model),
  );
  return { ...converted, folder };
}

/** `name` must change whenever the weights do. Of two processes that convert at once, the first to finish is kept. */
export async function convertCheckpoint(
  name: string,
  spec: ModelSpec,
  open: () => Checkpoint,
  precision: Precision,
  confirm?: () => Promise<unknown>,
): Promise<ConvertedModel> {
  if (spec.dKv % 8 !== 0)
    throw new InputError(`The model's head size is ${spec.dKv}, and Karum needs a multiple of 8.`);
  const target = folderOf(name, precision);
  if (!(await isSound(target))) {
    const checkpoint = open();
    try {
      await makeWhole(target, async (draft) => {
        await writeGraphs(checkpoint, precision, draft);
        await confirm?.();
        checkpoint.checkUnchanged();
        await recordHashes(draft);
        if (existsSync(target) && !(await isSound(target))) await rm(target, { recursive: true, force: true });
      });
    } catch (error) {
      if (!(await isSound(target))) throw error;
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

const hashesFile = 'hashes';
const isSound = async (folder: string) => matchesHashes(folder, await readHashes(join(folder, hashesFile)));

async function recordHashes(folder: string): Promise<void> {
  const hashes = (await readdir(folder)).map(async (name) => [name, await hashFile(join(folder, name))]);
  await writeChecked(join(folder, hashesFile), JSON.stringify(Object.fromEntries(await Promise.all(hashes))));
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
