import { createHash } from 'node:crypto';
import type { Checkpoint } from './checkpoint.js';
import type { Architecture, ModelSpec } from '../families/spec.js';
import { elementsOf, embedding, hasOwnOutputLayer, outputLayer, tensorShapes } from './shapes.js';

/** A model with random weights at the usual initial scales, the same on every machine. */
export function seededCheckpoint(architecture: Architecture, seed: string): Checkpoint & { names: string[] } {
  const { spec } = architecture;
  const shapes = tensorShapes(architecture);
  if (hasOwnOutputLayer(architecture)) shapes.set(outputLayer, [spec.vocabSize, spec.dModel]);
  const shape = (name: string) => shapes.get(name)!;
  return {
    ...architecture,
    names: [...shapes.keys()],
    has: (name) => shapes.has(name),
    shape,
    read(name, [from, to] = [0, shape(name)[0]]) {
      const values = /norm.*\.weight$/.test(name)
        ? new Float32Array(spec.dModel).fill(1)
        : seededValues(seed + name, elementsOf(shape(name)), initialDeviation(name, shape(name), spec));
      const width = shape(name)[1] ?? 1;
      return values.subarray(from * width, to * width);
    },
    checkUnchanged() {},
    close() {},
  };
}

function initialDeviation(name: string, [, inputs]: number[], spec: ModelSpec): number {
  const { dModel, dKv } = spec;
  if (name.endsWith('.bias')) return 0.02;
  if (spec.attentionScale !== 1) return 1 / Math.sqrt(inputs);
  if (name === embedding || name === outputLayer) return 1;
  if (name.includes('relative_attention_bias')) return 1 / Math.sqrt(dModel);
  // T5 does not scale attention: the queries start small instead.
  return 1 / Math.sqrt(name.endsWith('.q.weight') ? inputs * dKv : inputs);
}

/** Uniform values around 0, from a xorshift stream: several times quicker than normal ones, and exact everywhere. */
export function seededValues(seed: string, count: number, deviation: number): Float32Array {
  const values = new Float32Array(count);
  const scale = (deviation * Math.sqrt(3)) / 2 ** 31;
  let state = createHash('sha256').update(seed).digest().readInt32LE() | 1;
  for (let i = 0; i < count; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    values[i] = state * scale;
  }
  return values;
}
