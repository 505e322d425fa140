import { InputError } from '#errors';
import type { AdapterConfig } from './config.js';
import { embedding, embeddingAliases, outputLayer } from '../weights/shapes.js';
import { addProduct } from './low-rank.js';
import type { Rows, StoredTensor } from '../weights/stored-file.js';

type Tensors = Map<string, StoredTensor>;

const wholeKey = /^base_model\.model\.(?:model\.)?(.+?)(?:\.base_layer)?\.weight$/;
const biasKey = /^base_model\.model\.(?:model\.)?(.+?)(?:\.base_layer)?\.bias$/;
const lowRankKey = /^base_model\.model\.(?:model\.)?(.+)\.lora_(?:(embedding)_A|A\.weight)$/;

/**
 * Changes a model's tensors to read as they would after PEFT's `merge_and_unload` (LoRA: Hu et al., 2021). As there,
 * a change to one name of a tied tensor reaches all its names, but a module in `modules_to_save` is a copy of its own.
 */
export function mergeAdapter(model: Tensors, adapter: Tensors, config: AdapterConfig, folder: string): void {
  const unused = new Map(adapter);
  const advice = 'Use the base model that the adapter was trained on.';
  const take = (key: string, shape: number[]) => {
    const tensor = unused.get(key);
    if (tensor?.shape.join() !== shape.join()) {
      const found = tensor?.shape.join(' x ') ?? 'missing';
      throw new InputError(`${folder}: ${key} is ${found}, but must be ${shape.join(' x ')}. ${advice}`);
    }
    unused.delete(key);
    return tensor;
  };
  const storedName = (module: string) => {
    const name = `${module}.weight`;
    return embeddingAliases.includes(name) || (name === outputLayer && !model.has(name)) ? embedding : name;
  };

  const embeddings: StoredTensor[] = [];
  for (const key of adapter.keys()) {
    const module = wholeKey.exec(key)?.[1];
    const base = module && model.get(storedName(module));
    if (!base) continue;
    const copied = config.isCopied(module) && storedName(module) === embedding;
    if (copied && !model.has(outputLayer)) model.set(outputLayer, base);
    const tensor = take(key, base.shape);
    if (storedName(module) === embedding) embeddings.push(tensor);
    model.set(storedName(module), tensor);
  }
  for (const key of adapter.keys()) {
    const name = `${biasKey.exec(key)?.[1]}.bias`;
    if (model.has(name)) model.set(name, take(key, model.get(name)!.shape));
  }
  if (!areEqual(embeddings)) {
    throw new InputError(
      `${folder} trained separate embeddings for the encoder and the decoder, which the model shares. ` +
        `Train it with one embedding.`,
    );
  }

  for (const key of adapter.keys()) {
    const [, module, isEmbedding] = lowRankKey.exec(key) ?? [];
    const base = module && model.get(storedName(module));
    if (!base) continue;
    const [rows, columns] = base.shape;
    // PEFT's patterns see a module's whole name.
    const path = key.slice('base_model.model.'.length, key.lastIndexOf('.lora_'));
    const rank = config.rankOf(path);
    const other = key.replace(/A(\.weight)?$/, 'B$1');
    // An embedding's factors are stored for its transpose.
    const [left, right] = isEmbedding
      ? [transposed(take(key, [rank, rows])), transposed(take(other, [columns, rank]))]
      : [take(other, [rows, rank]), take(key, [rank, columns])];
    model.set(storedName(module), withProduct(base, left, right, config.scaleOf(path)));
  }

  const [left] = unused.keys();
  if (left) throw new InputError(`${folder}: the model has no place for the adapter's tensor ${left}. ${advice}`);
  if (adapter.size === 0) throw new InputError(`${folder} holds no tensors. Save the adapter again.`);
}

function withProduct(base: StoredTensor, left: StoredTensor, right: StoredTensor, scale: number): StoredTensor {
  return {
    shape: base.shape,
    read(rows) {
      const sum = base.read(rows);
      const scaled = left.read(rows).map((value) => value * scale);
      addProduct(sum, scaled, right.read(), right.shape[0]);
      return sum;
    },
  };
}

function transposed(tensor: StoredTensor): StoredTensor {
  const [width, height] = tensor.shape;
  const values = tensor.read();
  return {
    shape: [height, width],
    read: ([from, to]: Rows = [0, height]) =>
      new Float32Array((to - from) * width).map((_, i) => values[(i % width) * height + from + Math.floor(i / width)]),
  };
}

function areEqual([first, ...others]: StoredTensor[]): boolean {
  return others.every((other) => Buffer.from(other.read().buffer).equals(Buffer.from(first.read().buffer)));
}
