import {
  type AbsolutePositions,
  type Checkpoint,
  embedding,
  hasOwnOutputLayer,
  outputBias,
  outputLayer,
} from '#checkpoint';
import type { RelativePositions, Stack } from '#checkpoint';
import { bucketOf, type Matrix, type Outliers, type Project, sinusoids, type Weights } from '#network';
import { tensor, type Tensor, type Value } from '#onnx';
import type { Tape } from '../gradients/tape.js';
import type { Dropout } from './dropout.js';
import type { FrozenInt8 } from './frozen-int8.js';
import { factorNames, type Lora, loraScale } from './lora.js';

/** A tied output layer may be stored twice, and must still be trained as one with the embedding. */
function outputLayerOf(checkpoint: Checkpoint): string {
  if (!checkpoint.has(outputLayer)) return embedding;
  const bytesOf = (name: string) => Buffer.from(checkpoint.read(name).buffer);
  return hasOwnOutputLayer(checkpoint) || !bytesOf(outputLayer).equals(bytesOf(embedding)) ? outputLayer : embedding;
}

/** A checkpoint's tensors as inputs of a tape: all of them parameters or, with LoRA, all of them frozen. */
export class TrainingWeights implements Weights {
  readonly attentionType = 'float32';
  readonly outputLayer: Matrix;
  /** The inputs that no step changes. */
  readonly frozen: Record<string, Tensor> = {};
  /** The names of the matrices that the layers multiply by. */
  readonly layerMatrices = new Set<string>();
  private readonly factors: Map<string, number[]>;

  constructor(
    private readonly tape: Tape,
    private readonly checkpoint: Checkpoint,
    private readonly masks: Dropout,
    private readonly lora?: Lora,
    private readonly int8?: FrozenInt8,
  ) {
    this.outputLayer = { name: outputLayerOf(checkpoint), bias: checkpoint.has(outputBias) ? outputBias : undefined };
    this.factors = new Map(Array.from(lora?.factors() ?? [], ({ name, shape }) => [name, shape]));
    // Marian starts with the padding token, whose embedding PyTorch does not learn from being looked up.
    if (checkpoint.spec.positions.type === 'absolute') tape.paddingRows.set(embedding, checkpoint.spec.padToken);
  }

  tensor(name: string): Value {
    const shape = this.checkpoint.shape(name);
    // Transformers keeps the output's bias as a buffer, which is never trained.
    return this.lora || name === outputBias
      ? this.freeze(name, shape, () => this.checkpoint.read(name))
      : this.tape.parameter(name, shape);
  }

  relativeBias(name: string, stack: Stack): Value {
    const { tape } = this;
    const positions = this.checkpoint.spec.positions as RelativePositions;
    const length = (stack === 'encoder' ? 2 : 1) * positions.maxDistance + 1;
    const buckets = Array.from({ length }, (_, i) => bucketOf(i - positions.maxDistance, stack, positions));
    return tape.op('Transpose', [tape.op('Gather', [this.tensor(name), tape.literal('int32', buckets)])]);
  }

  positions(name: string): Value {
    const { positions, dModel } = this.checkpoint.spec;
    const { count, first, periods } = positions as AbsolutePositions;
    if (periods)
      return this.freeze('sinusoids', [count, dModel], () => sinusoids(positions as AbsolutePositions, dModel));
    const rows = Array.from({ length: count }, (_, i) => first + i);
    return this.tape.op('Gather', [this.tensor(name), this.tape.literal('int32', rows)]);
  }

  dense(x: Value, _type: unknown, outliers?: Outliers): Project {
    const { tape } = this;
    const times = (input: Value, matrix: Value, term?: Value, scale = 1) =>
      tape.op('Gemm', [input, matrix, term], { transB: 1, alpha: { float: scale } });
    const quantised = this.int8?.dense(x, outliers, (name) => this.tensor(name));
    return ([matrix]) => {
      if (matrix.name !== this.outputLayer.name) this.layerMatrices.add(matrix.name);
      const product =
        quantised?.(matrix) ?? times(x, this.tensor(matrix.name), matrix.bias ? this.tensor(matrix.bias) : undefined);
      if (!this.lora?.matrices.has(matrix.name)) return product;
      const [a, b] = factorNames(matrix.name).map((name) => tape.parameter(name, this.factors.get(name)!));
      return times(times(x, a), b, product, loraScale);
    };
  }

  dropout(x: Value): Value {
    const { tape } = this;
    const mask = this.masks.site();
    if (!mask) return x;
    const drop = (value: Value) => tape.op('Mul', [value, mask(value)]);
    return tape.fused([x], () => [drop(x), (gradient) => tape.add(x, () => drop(gradient))]);
  }

  private freeze(name: string, shape: number[], values: () => Float32Array): Value {
    if (!this.frozen[name]) {
      this.tape.input(name, 'float32', shape);
      this.frozen[name] = tensor(values(), shape);
    }
    return name as Value;
  }
}
