import type { Value } from '#onnx';
import { Grid } from './grid.js';
import type { Transformer } from './transformer.js';

/**
 * A grid for the CPU, whose fused attention stops at each source's own length and so reads no padding. Keys are kept
 * as values are.
 */
export class RaggedGrid extends Grid {
  private readonly lengths: [lastKeys: Value, width: Value];
  private readonly cellOfRow: Value;

  constructor(model: Transformer) {
    super(model);
    const { graph } = model;
    const mask = graph.cast(this.mask, model.weights.attentionType, 'float32');
    const tokens = graph.count(graph.op('Equal', [mask, graph.literal('float32', 0)]));
    const lastKeys = graph.reshape(graph.op('Sub', [tokens, graph.literal('int32', 1)]), [-1]);
    // The kernel takes several queries for each of several sources only as a first prompt, whose length is the width.
    this.lengths = [lastKeys, graph.reshape(this.width, [])];
    this.cellOfRow = graph.op('Add', [graph.op('Mul', [this.sources, this.width]), this.columns]);
  }

  override foldKeys(x: Value): Value {
    return this.fold(x);
  }

  override attendWithin(project: Parameters<Grid['attendWithin']>[0], bias?: Value): Value {
    const { graph } = this.model;
    const packed = graph.op('Gather', [project('q', 'k', 'v'), this.cells]);
    const forAll = bias && graph.op('Unsqueeze', [bias, graph.literal('int64', [0])]);
    return this.fused([packed, undefined, undefined, undefined, undefined], forAll)[0];
  }

  /** The kernel must be given somewhere to append to. The caller binds `kept.N` to the memory of `cross.N`. */
  override attendAcross(queries: Value, keys: Value, values: Value, layer: number): Value {
    const { graph } = this.model;
    const folded = graph.op('Gather', [queries, this.cells]);
    const nothingNew = graph.slice(folded, 1, 0, 0);
    const [context, ...kept] = this.fused([folded, nothingNew, nothingNew, keys, values]);
    kept.forEach((value, i) => graph.output(`kept.${2 * layer + i}`, this.model.weights.attentionType, value));
    return context;
  }

  /** Gives the context of each row, and then the keys and values. */
  private fused(operands: (Value | undefined)[], bias?: Value): Value[] {
    const { graph, spec } = this.model;
    const { heads, dKv, attentionScale } = spec;
    const inputs = [...operands, ...this.lengths, ...(bias ? [undefined, undefined, undefined, bias] : [])];
    const attributes = { num_heads: heads, kv_num_heads: heads, scale: { float: attentionScale }, causal: 0 };
    const [context, ...kept] = graph.multi(3, 'com.microsoft.GroupQueryAttention', inputs, attributes);
    return [graph.op('Gather', [graph.reshape(context, [-1, heads * dKv]), this.cellOfRow]), ...kept];
  }
}
