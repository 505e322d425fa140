import type { T5Config } from '#checkpoint';
import type { DataType, Graph, Value } from '#onnx';

export type Stack = 'encoder' | 'decoder';

/** The name of a checkpoint's matrix, or some of its rows. */
export type Matrix = string | { name: string; from: number; to: number };

/** Multiplies a prepared input by some matrices, side by side, and gives the product as `type`. */
export type Project = (matrices: Matrix[], type: DataType) => Value;

/** The inputs in which T5 has a few huge values: the feed-forward layer's hidden one, and the output layer's. */
export type Wild = 'hidden' | 'output';

/** How one precision stores a checkpoint's tensors and multiplies by them. Activations are [rows, width]. */
export interface Weights {
  /** The element type of queries, keys and values. Norms and the residual stream are float32. */
  attentionType: DataType;
  /** A tensor as it is, in float32. */
  plain(name: string): Value;
  /** The relative bias as [heads, offset], for keys from `maxDistance` places before their query onwards. */
  bias(name: string, stack: Stack): Value;
  /** Prepares `x` once for all the matrices it will meet. */
  dense(x: Value, type: DataType, wild?: Wild): Project;
  outputLayer: string;
}

/** Where keys and values live: gives the attention's output for one layer, before its last projection. */
export type Attend = (project: (...parts: ('q' | 'k' | 'v')[]) => Value, layer: number) => Value;

/** The T5 family's layers, for every precision and device. */
export class T5 {
  constructor(
    readonly graph: Graph,
    readonly config: T5Config,
    readonly weights: Weights,
  ) {}

  /** Embeds tokens and runs them through a stack; the decoder has two kinds of attention in each block. */
  stack(stack: Stack, tokens: Value, self: Attend, cross?: Attend): Value {
    let x = this.graph.op('Gather', [this.weights.plain('shared.weight'), tokens]);
    for (let layer = 0; layer < this.config[`${stack}Layers`]; layer++) {
      const block = `${stack}.block.${layer}.layer`;
      x = this.attention(x, `${block}.0`, 'SelfAttention', self, layer);
      if (cross) x = this.attention(x, `${block}.1`, 'EncDecAttention', cross, layer);
      x = this.feedForward(x, `${block}.${cross ? 2 : 1}`);
    }
    return this.norm(x, `${stack}.final_layer_norm`);
  }

  /** What each decoder layer's cross-attention reads from the encoder's output. */
  crossKeysAndValues(encoded: Value): [Value, Value][] {
    const project = this.weights.dense(encoded, 'float32');
    return Array.from({ length: this.config.decoderLayers }, (_, layer) => {
      const part = (name: string) =>
        project([`decoder.block.${layer}.layer.1.EncDecAttention.${name}.weight`], this.weights.attentionType);
      return [part('k'), part('v')];
    });
  }

  /** Gives the logits of a run of tokens. */
  outputLayer(decoded: Value): (from: number, to: number) => Value {
    const { graph, config, weights } = this;
    const x = config.scaleOutput
      ? graph.op('Mul', [decoded, graph.literal('float32', config.dModel ** -0.5)])
      : decoded;
    const project = weights.dense(x, 'float32', 'output');
    return (from, to) => project([{ name: weights.outputLayer, from, to }], 'float32');
  }

  /**
   * Gives each layer's relative bias as `arrange` lays it out. `arrange` gets [heads, ...offsets' shape], where an
   * offset is a key's position less its query's. Layers that share a table share the result.
   */
  relativeBias(stack: Stack, offsets: Value, arrange = (bias: Value) => bias): (layer: number) => Value {
    const { graph, config, weights } = this;
    const last = stack === 'encoder' ? 2 * config.maxDistance : config.maxDistance;
    const shifted = graph.op('Add', [offsets, graph.literal('int32', config.maxDistance)]);
    // Not Clip, which CUDA lacks for integers.
    const columns = graph.op('Min', [
      graph.op('Max', [shifted, graph.literal('int32', 0)]),
      graph.literal('int32', last),
    ]);
    const ofLayer = (layer: number) => {
      const table = weights.bias(`${stack}.block.${layer}.layer.0.SelfAttention.relative_attention_bias.weight`, stack);
      return arrange(graph.cast(graph.op('Gather', [table, columns], { axis: 1 }), 'float32', weights.attentionType));
    };
    if (config.biasInEveryLayer) return ofLayer;
    const shared = ofLayer(0);
    return () => shared;
  }

  private attention(x: Value, path: string, kind: string, attend: Attend, layer: number): Value {
    const { attentionType } = this.weights;
    const named = (parts: string[]) => parts.map((part) => `${path}.${kind}.${part}.weight`);
    const project = this.weights.dense(this.norm(x, `${path}.layer_norm`), 'float32');
    const context = attend((...parts) => project(named(parts), attentionType), layer);
    return this.graph.op('Add', [x, this.weights.dense(context, attentionType)(named(['o']), 'float32')]);
  }

  private feedForward(x: Value, path: string): Value {
    const { graph, weights } = this;
    const named = (part: string) => [`${path}.DenseReluDense.${part}.weight`];
    const project = weights.dense(this.norm(x, `${path}.layer_norm`), 'float32');
    // bfloat16 has float32's range; float16 would overflow here.
    const type = weights.attentionType === 'bfloat16' ? 'bfloat16' : 'float32';
    const hidden = this.config.gated
      ? graph.op('Mul', [this.activate(project(named('wi_0'), type)), project(named('wi_1'), type)])
      : this.activate(project(named('wi'), type));
    return graph.op('Add', [x, weights.dense(hidden, type, 'hidden')(named('wo'), 'float32')]);
  }

  private activate(x: Value): Value {
    const { graph } = this;
    switch (this.config.activation) {
      case 'relu':
        return graph.op('Relu', [x]);
      case 'gelu':
        return graph.op('Gelu', [x]);
      case 'gelu-tanh':
        return graph.op('Gelu', [x], { approximate: 'tanh' });
      case 'silu':
        return graph.op('Mul', [x, graph.op('Sigmoid', [x])]);
    }
  }

  private norm(x: Value, name: string): Value {
    const attributes = { axis: -1, epsilon: { float: this.config.epsilon } };
    return this.graph.op('SimplifiedLayerNormalization', [x, this.weights.plain(`${name}.weight`)], attributes);
  }
}
