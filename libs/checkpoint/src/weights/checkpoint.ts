import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '#errors';
import { readAdapterConfig } from '../adapter/config.js';
import { mergeAdapter } from '../adapter/merge.js';
import { readConfig } from '../families/config.js';
import type { Architecture } from '../families/spec.js';
import { adapterWeightsFile, checkAdapterFiles, checkModelFiles, checkShards, shardsIn } from './files.js';
import { openPytorchFile } from './pytorch/file.js';
import { embedding, embeddingAliases, outputBias, outputLayer, tensorShapes } from './shapes.js';
import { openSafetensors } from './safetensors.js';
import type { Rows, StoredFile, StoredTensor } from './stored-file.js';

/**
 * A model's weights, under Transformers' names less any `model.`, checked against its configuration. The embedding is always
 * `shared.weight`. `lm_head.weight` is there only when the output layer is stored apart from it.
 */
export interface Checkpoint extends Architecture {
  has(name: string): boolean;
  shape(name: string): number[];
  /** A new array with the tensor's values, or those of some rows, in row-major order. */
  read(name: string, rows?: Rows): Float32Array;
  /** Throws if a file has been written to since it was opened. */
  checkUnchanged(): void;
  close(): void;
}

/** An adapter is merged into each tensor as it is read. */
export function openCheckpoint(folder: string, adapterFolder?: string): Checkpoint {
  const names = readdirSync(folder);
  checkModelFiles(names, folder);
  const architecture = readConfig(folder);
  const shards = shardsIn(folder, names);
  checkShards(shards, names, folder);
  const files: StoredFile[] = [];
  const close = () => files.splice(0).forEach((file) => file.close());
  try {
    for (const shard of shards)
      files.push((shard.endsWith('.bin') ? openPytorchFile : openSafetensors)(join(folder, shard)));
    const stored = files.flatMap((file) => [...file.tensors]);
    const named = stored.map(([name, tensor]) => [name.replace(/^model\./, ''), tensor] as const);
    const tensors = neededTensors(new Map(named), architecture, folder);
    if (adapterFolder) {
      checkAdapterFiles(readdirSync(adapterFolder), adapterFolder);
      const adapterConfig = readAdapterConfig(adapterFolder);
      const adapter = openSafetensors(join(adapterFolder, adapterWeightsFile));
      files.push(adapter);
      mergeAdapter(tensors, adapter.tensors, adapterConfig, adapterFolder);
    }
    const get = (name: string) => {
      const tensor = tensors.get(name);
      if (!tensor) throw new Error(`${folder} has no tensor ${name}`);
      return tensor;
    };
    const checkUnchanged = () => files.forEach((file) => file.checkUnchanged());
    const has = (name: string) => tensors.has(name);
    return {
      ...architecture,
      has,
      shape: (name) => get(name).shape,
      read: (name, rows) => get(name).read(rows),
      checkUnchanged,
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

function neededTensors(stored: Map<string, StoredTensor>, architecture: Architecture, folder: string) {
  const { spec, untied } = architecture;
  const names = [...stored.keys()];
  if (names.some((name) => name.startsWith('encoder.')) && !names.some((name) => name.startsWith('decoder.'))) {
    throw new InputError(`${folder} holds only an encoder, which cannot translate. Use the model with its decoder.`);
  }
  const shapes = tensorShapes(architecture);
  if (untied || stored.has(outputLayer)) shapes.set(outputLayer, [spec.vocabSize, spec.dModel]);
  // safetensors keeps one name of a tied tensor, and which one depends on the program that saved it.
  const kept = [...embeddingAliases, ...(untied ? [] : [outputLayer])].find((alias) => stored.has(alias)) ?? embedding;
  if (!untied && stored.get(kept) === stored.get(outputLayer)) shapes.delete(outputLayer);
  if (stored.has(outputBias)) shapes.set(outputBias, [1, spec.vocabSize]);

  const advice = 'Use the config.json that was saved with these weights.';
  const tensors = new Map<string, StoredTensor>();
  for (const [name, shape] of shapes) {
    const tensor = stored.get(name === embedding ? kept : name);
    if (!tensor) throw new InputError(`${folder} lacks the tensor ${name}, which config.json calls for. ${advice}`);
    if (tensor.shape.join() !== shape.join()) {
      throw new InputError(
        `${folder}: ${name} is ${tensor.shape.join(' x ')}, but config.json calls for ${shape.join(' x ')}. ${advice}`,
      );
    }
    tensors.set(name, tensor);
  }
  // Early T5 checkpoints carry a cross-attention bias that no version of the model reads.
  const surplus = names.find(
    (name) => /\.(block|layers)\./.test(name) && !shapes.has(name) && !name.includes('EncDecAttention.relative'),
  );
  if (surplus) throw new InputError(`${folder} has the tensor ${surplus}, which config.json leaves out. ${advice}`);
  return tensors;
}
