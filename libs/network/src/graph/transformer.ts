import { type Architecture, embedding, type ModelSpec, type Part, type Stack, type Sublayer } from '#checkpoint';
import type { DataType, Graph, Value } from '#onnx';

/** A checkpoint's matrix, or some of its `rows`, with the name of the `bias` that is added to its products. */
export type Matrix = { name: string; bias?: string; rows?: [from: number, to: number] };

/** Multiplies a prepared input by some matrices, side by side, and gives the product as `type`. */
export type Project = (matrices: Matrix[], type: DataType) => Value;

/** The inputs that often have a few huge values: the feed-forward layer's hidden one, the output layer's, and LayerNorm's results. */
export type Outliers = 'hidden' | 'output' | 'normed';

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
  /** A stack's absolute positions as [count, dModel]. `name` is the table's, if it is learnt. */
  positions(name: string): Value;
  outputLayer: Matrix;
  /** For training. It is called wherever Transformers drops values. */
  dropout?(x: Value, site: 'residual' | 'attention' | 'activation'): Value;
}

/** Where keys and values live: gives the attention's output for one layer, before its last projection. */
export type Attend = (project: (...parts: ('q' | 'k' | 'v')[]) => Value, layer: number) => Value;

/** An encoder-decoder's layers, written once for every family, precision and device. */
export class Transformer {
  readonly spec: ModelSpec;
  private readonly normed?: Outliers;

  constructor(
    readonly graph: Graph,
    private readonly architecture: Architecture,
    readonly weights: Weights,
  ) {
    this.spec = architecture.spec;
    if (this.spec.norms.type === 'layer') this.normed = 'normed';
  }

  /** Embeds tokens at their int32 `positions` and runs them through a stack. The decoder also has `cross` attention. */
  stack(stack: Stack, tokens: Value, attentions: { self: Attend; cross?: Attend }, positions: Value): Value {
    const { graph, architecture } = this;
    const { norms } = this.spec;
    let x = this.drop(this.embed(stack, tokens, positions));
    for (let layer = 0; layer < this.spec[`${stack}Layers`]; layer++) {
      const add = (sublayer: Sublayer, body: (input: Value, matrix: (part: Part) => Matrix) => Value) => {
        const norm = (input: Value) => this.norm(input, architecture.layerModule(stack, layer, sublayer, 'norm'));
        const output = body(norms.before ? norm(x) : x, (part) => this.matrix(stack, layer, sublayer, part));
        const sum = graph.op('Add', [x, this.drop(output)]);
        x = norms.before ? sum : norm(sum);
      };
      for (const [sublayer, attend] of Object.entries(attentions))
        add(sublayer as Sublayer, (input, matrix) => this.attention(input, matrix, attend, layer));
      add('feedForward', (input, matrix) => this.feedForward(input, matrix));
    }
    if (norms.last) x = this.norm(x, architecture.stackModule(stack, 'finalNorm'));
    // Only T5 drops values after its last norm.
    return norms.type === 'rms' ? this.drop(x) : x;
  }

  drop(x: Value, site: 'residual' | 'attention' | 'activation' = 'residual'): Value {
    return this.weights.dropout?.(x, site) ?? x;
  }

  private embed(stack: Stack, tokens: Value, positions: Value): Value {
    const { graph, spec, weights, architecture } = this;
    let x = graph.op('Gather', [weights.tensor(embedding), tokens]);
    if (spec.embeddingScale !== 1) x = graph.op('Mul', [x, graph.literal('float32', spec.embeddingScale)]);
    if (spec.positions.type === 'absolute') {
      const table = weights.positions(`${architecture.stackModule(stack, 'positions')}.weight`);
      x = graph.op('Add', [x, graph.op('Gather', [table, positions])]);
    }
    return spec.norms.embedding ? this.norm(x, architecture.stackModule(stack, 'embeddingNorm')) : x;
  }

  /** What each decoder layer's cross-attention reads from the encoder's output. */
  crossKeysAndValues(encoded: Value): Value[][] {
    const project = this.weights.dense(encoded, 'float32', this.normed);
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
    return (from, to) => project([{ ...weights.outputLayer, rows: [from, to] }], 'float32');
  }

  /**
   * Gives each layer's relative bias, if it has one, as `arrange` lays it out. `arrange` gets [heads, ...offsets' shape], where an
   * offset is a key's position less its query's. Layers that share a table share the result.
   */
  relativeBias(stack: Stack, offsets: Value, arrange = (bias: Value) => bias): (layer: number) => Value | undefined {
    const { graph, spec, weights } = this;
    if (spec.positions.type !== 'relative') return () => undefined;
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
    const module = this.architecture.layerModule(stack, layer, sublayer, part);
    // A bias on the keys adds the same to all of a query's scores. Without it, an int8 cache has finer steps.
    return { name: `${module}.weight`, bias: this.spec.biases && part !== 'k' ? `${module}.bias` : undefined };
  }

  private attention(x: Value, matrix: (part: Part) => Matrix, attend: Attend, layer: number): Value {
    const { attentionType } = this.weights;
    const project = this.weights.dense(x, 'float32', this.normed);
    const context = attend((...parts) => project(parts.map(matrix), attentionType), layer);
    return this.weights.dense(context, attentionType)([matrix('o')], 'float32');
  }

  private feedForward(x: Value, matrix: (part: Part) => Matrix): Value {
    const { graph, weights } = this;
    const project = weights.dense(x, 'float32', this.normed);
    // bfloat16 has float32's range; float16 would overflow here.
    const type = weights.attentionType === 'bfloat16' ? 'bfloat16' : 'float32';
    const activated = this.activate(project([matrix('in')], type));
    const hidden = this.spec.gated ? graph.op('Mul', [activated, project([matrix('linear')], type)]) : activated;
    return weights.dense(this.drop(hidden, 'activation'), type, 'hidden')([matrix('out')], 'float32');
  }

  private activate(x: Value): Value {
    const { graph, spec } = this;
    if (spec.activation === 'relu') return graph.op('Relu', [x]);
    if (spec.activation === 'silu') return graph.op('Mul', [x, graph.op('Sigmoid', [x])]);
    return graph.op('Gelu', [x], spec.activation === 'gelu-tanh' ? { approximate: 'tanh' } : {});
  }

  private norm(x: Value, name: string): Value {
    const attributes = { axis: -1, epsilon: { float: this.spec.epsilon } };
    const inputs = [x, this.weights.tensor(`${name}.weight`)];
    if (this.spec.norms.type === 'rms') return this.graph.op('SimplifiedLayerNormalization', inputs, attributes);
    return this.graph.op('LayerNormalization', [...inputs, this.weights.tensor(`${name}.bias`)], attributes);
  }
}
