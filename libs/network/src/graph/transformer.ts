import { type Architecture, embedding, type ModelSpec, type Part, type Stack, type Sublayer } from '#checkpoint';
import type { DataType, Graph, Value } from '#onnx';

/** A checkpoint's matrix, or some of its `rows`. */
export type Matrix = { name: string; rows?: [from: number, to: number] };

/** Multiplies a prepared input by some matrices, side by side, and gives the product as `type`. */
export type Project = (matrices: Matrix[], type: DataType) => Value;

/** The inputs that often have a few huge values: the feed-forward layer's hidden one, and the output layer's. */
export type Outliers = 'hidden' | 'output';

/** How a checkpoint's tensors enter a graph and are multiplied, in one precision. Activations are [rows, width]. */
export interface Weights {
  /** The element type of queries, keys and values. Norms and the residual stream are float32. */
  attentionType: DataType;
  /** A tensor as it is, in float32. */
  tensor(name: string): Value;
  /** The relative bias as [heads, offset], for keys from `maxDistance` places before their query onwards. */
  relativeBias(name: string, stack: Stack): Value;
  /** Prepares `x` once for all the matrices it will meet. */
  dense(x: Value, type: DataType, outliers?: Outliers): Project;
  outputLayer: string;
}

/** Where keys and values live: gives the attention's output for one layer, before its last projection. */
export type Attend = (project: (...parts: ('q' | 'k' | 'v')[]) => Value, layer: number) => Value;

/** An encoder-decoder's layers, written once for every family, precision and device. */
export class Transformer {
  readonly spec: ModelSpec;

  constructor(
    readonly graph: Graph,
    private readonly architecture: Architecture,
    readonly weights: Weights,
  ) {
    this.spec = architecture.spec;
  }

  /** Embeds tokens and runs them through a stack. The decoder also has `cross` attention. */
  stack(stack: Stack, tokens: Value, attentions: { self: Attend; cross?: Attend }): Value {
    const { graph, architecture } = this;
    let x = graph.op('Gather', [this.weights.tensor(embedding), tokens]);
    for (let layer = 0; layer < this.spec[`${stack}Layers`]; layer++) {
      const add = (sublayer: Sublayer, body: (input: Value, matrix: (part: Part) => Matrix) => Value) => {
        const input = this.norm(x, architecture.layerModule(stack, layer, sublayer, 'norm'));
        x = graph.op('Add', [x, body(input, (part) => this.matrix(stack, layer, sublayer, part))]);
      };
      for (const [sublayer, attend] of Object.entries(attentions))
        add(sublayer as Sublayer, (input, matrix) => this.attention(input, matrix, attend, layer));
      add('feedForward', (input, matrix) => this.feedForward(input, matrix));
    }
    return this.norm(x, architecture.stackModule(stack, 'finalNorm'));
  }

  /** What each decoder layer's cross-attention reads from the encoder's output. */
  crossKeysAndValues(encoded: Value): Value[][] {
    const project = this.weights.dense(encoded, 'float32');
    const { attentionType } = this.weights;
    return Array.from({ length: this.spec.decoderLayers }, (_, layer) =>
      (['k', 'v'] as const).map((part) => project([this.matrix('decoder', layer, 'cross', part)], attentionType)),
    );
  }

  /** Gives the logits of a run of tokens. */
  outputLayer(decoded: Value): (from: number, to: number) => Value {
    const { graph, spec, weights } = this;
    const x = spec.scaleOutput ? graph.op('Mul', [decoded, graph.literal('float32', spec.dModel ** -0.5)]) : decoded;
    const project = weights.dense(x, 'float32', 'output');
    return (from, to) => project([{ name: weights.outputLayer, rows: [from, to] }], 'float32');
  }

  /**
   * Gives each layer's relative bias as `arrange` lays it out. `arrange` gets [heads, ...offsets' shape], where an
   * offset is a key's position less its query's. Layers that share a table share the result.
   */
  relativeBias(stack: Stack, offsets: Value, arrange = (bias: Value) => bias): (layer: number) => Value {
    const { graph, spec, weights } = this;
    const { maxDistance, inEveryLayer } = spec.positions;
    const last = graph.literal('int32', stack === 'encoder' ? 2 * maxDistance : maxDistance);
    const shifted = graph.op('Add', [offsets, graph.literal('int32', maxDistance)]);
    // Not Clip, which CUDA lacks for integers.
    const columns = graph.op('Min', [graph.op('Max', [shifted, graph.literal('int32', 0)]), last]);
    const ofLayer = (layer: number) => {
      const table = weights.relativeBias(this.matrix(stack, layer, 'self', 'relativeBias').name, stack);
      return arrange(graph.cast(graph.op('Gather', [table, columns], { axis: 1 }), 'float32', weights.attentionType));
    };
    if (inEveryLayer) return ofLayer;
    const shared = ofLayer(0);
    return () => shared;
  }

  private matrix(stack: Stack, layer: number, sublayer: Sublayer, part: Part): Matrix {
    return { name: `${this.architecture.layerModule(stack, layer, sublayer, part)}.weight` };
  }

  private attention(x: Value, matrix: (part: Part) => Matrix, attend: Attend, layer: number): Value {
    const { attentionType } = this.weights;
    const project = this.weights.dense(x, 'float32');
    const context = attend((...parts) => project(parts.map(matrix), attentionType), layer);
    return this.weights.dense(context, attentionType)([matrix('o')], 'float32');
  }

  private feedForward(x: Value, matrix: (part: Part) => Matrix): Value {
    const { graph, weights } = this;
    const project = weights.dense(x, 'float32');
    // bfloat16 has float32's range; float16 would overflow here.
    const type = weights.attentionType === 'bfloat16' ? 'bfloat16' : 'float32';
    const activated = this.activate(project([matrix('in')], type));
    const hidden = this.spec.gated ? graph.op('Mul', [activated, project([matrix('linear')], type)]) : activated;
    return weights.dense(hidden, type, 'hidden')([matrix('out')], 'float32');
  }

  private activate(x: Value): Value {
    const { graph, spec } = this;
    if (spec.activation === 'relu') return graph.op('Relu', [x]);
    if (spec.activation === 'silu') return graph.op('Mul', [x, graph.op('Sigmoid', [x])]);
    return graph.op('Gelu', [x], spec.activation === 'gelu-tanh' ? { approximate: 'tanh' } : {});
  }

  private norm(x: Value, name: string): Value {
    const attributes = { axis: -1, epsilon: { float: this.spec.epsilon } };
    return this.graph.op('SimplifiedLayerNormalization', [x, this.weights.tensor(`${name}.weight`)], attributes);
  }
}
