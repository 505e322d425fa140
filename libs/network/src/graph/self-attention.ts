import type { DataType, Value } from '#onnx';
import type { Attend, Transformer } from './transformer.js';

// Decoder self-attention over caches `past.N` [rows, heads, capacity, dKv]. The caller binds `present.N` to the same
// memory, so a step appends in place and reads each row only as far as its own position.

interface Layer {
  index: number;
  project: Parameters<Attend>[0];
  past: Value[];
  positions: Value;
  bias?: Value;
}

/** An attention operator of ONNX Runtime. `attend` gives the context, then the present keys and values. */
interface Kernel {
  /** By default, the type of the keys and values. */
  cacheType?: DataType;
  /** How many keys the bias covers. */
  span(model: Transformer, length: Value, past: Value): Value;
  attend(model: Transformer, layer: Layer, length: Value): Value[];
}

/** With `quantised`, the caches hold int8, in the steps that the inputs `scales.N` give for each channel. */
const grouped = (quantised: boolean): Kernel => ({
  cacheType: quantised ? 'int8' : undefined,
  span: (_, length) => length,
  attend({ graph, spec: { heads, dKv, attentionScale } }, { index, project, past, positions, bias }, length) {
    const none = undefined;
    const packed = graph.reshape(project('q', 'k', 'v'), [0, 1, -1]);
    const inputs = [packed, none, none, ...past, positions, length, none, none, none, bias];
    const attributes = { num_heads: heads, kv_num_heads: heads, scale: { float: attentionScale } };
    if (quantised) {
      inputs.push(none, ...[0, 1].map((i) => graph.input(`scales.${2 * index + i}`, 'float32', [heads * dKv])));
      Object.assign(attributes, { k_quant_type: 'PER_CHANNEL', v_quant_type: 'PER_CHANNEL', kv_cache_bit_width: 8 });
    }
    return graph.multi(3, 'com.microsoft.GroupQueryAttention', inputs, attributes);
  },
});

const attentionKernels = {
  /** The quicker one on the CPU and WebGPU. */
  grouped: grouped(false),
  /** For int8 on the CPU, where attention waits on memory. */
  quantised: grouped(true),
  /** On CUDA this is the one that stays fused with a bias, and that has float32. */
  standard: {
    span: ({ graph }, _, past) =>
      graph.cast(graph.reshape(graph.op('Shape', [past], { start: 2, end: 3 }), []), 'int64', 'int32'),
    attend({ graph, spec: { heads, dKv, attentionScale } }, { project, past, positions, bias }) {
      const part = (name: 'q' | 'k' | 'v') => graph.reshape(project(name), [0, heads, 1, dKv]);
      const places = graph.cast(positions, 'int32', 'int64');
      const present = (['k', 'v'] as const).map((name, i) => graph.op('TensorScatter', [past[i], part(name), places]));
      const lengths = graph.op('Add', [places, graph.literal('int64', 1)]);
      const inputs = [part('q'), ...present, bias, undefined, undefined, lengths];
      return [graph.op('Attention', inputs, { scale: { float: attentionScale } }), ...present];
    },
  },
} satisfies Record<string, Kernel>;

export type AttentionKernel = keyof typeof attentionKernels;

/**
 * Rows that started together share a position, so the bias is worked out for each of the few `distinctPositions`,
 * and `positionOf` says which is each row's. `length` is the furthest position plus one.
 */
export function cachedSelfAttention(model: Transformer, name: AttentionKernel, positions: Value): Attend {
  const { graph, spec, weights } = model;
  const { heads, dKv } = spec;
  const kernel: Kernel = attentionKernels[name];
  const cacheType = kernel.cacheType ?? weights.attentionType;
  const length = graph.input('length', 'int32', []);
  const positionOf = graph.input('positionOf', 'int32', ['rows']);
  const distinctPositions = graph.input('distinctPositions', 'int32', ['distinctPositions', 1, 1]);
  const caches = Array.from({ length: 2 * spec.decoderLayers }, (_, i) =>
    graph.input(`past.${i}`, cacheType, ['rows', heads, 'capacity', dKv]),
  );
  const steps = graph.range(kernel.span(model, length, caches[0]));
  const bias = model.relativeBias('decoder', graph.op('Sub', [steps, distinctPositions]), (byHead) =>
    graph.op('Gather', [graph.op('Transpose', [byHead], { perm: [1, 0, 2, 3] }), positionOf]),
  );
  return (project, layer) => {
    const past = caches.slice(2 * layer, 2 * layer + 2);
    const inputs = { index: layer, project, past, positions, bias: bias(layer) };
    const [context, ...present] = kernel.attend(model, inputs, length);
    present.forEach((value, i) => graph.output(`present.${2 * layer + i}`, cacheType, value));
    return graph.reshape(context, [-1, heads * dKv]);
  };
}
