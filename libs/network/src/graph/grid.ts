import type { Value } from '#onnx';
import type { Transformer } from './transformer.js';

/**
 * Dense layers see one flat list of rows. Attention sees them as a grid with a line for each source, so that a
 * source's keys are kept once and meet all its rows in one matrix product.
 *
 * Inputs: `cells` [sources, width] holds the row in each cell, and any row of the source in a spare cell. `places`
 * [rows, 2] holds each row's source and column.
 */
export class Grid {
  private readonly toGrid: Value;
  private readonly toRows: Value;
  /** [sources, 1, 1, keys]: 0 for a source's tokens, and far below any score for its padding. */
  private readonly mask: Value;

  constructor(private readonly model: Transformer) {
    const { graph, spec, weights } = model;
    const heads = graph.literal('int32', spec.heads);
    const eachHead = graph.literal('int32', [...Array(spec.heads).keys()]);
    const cells = graph.input('cells', 'int32', ['sources', 'width']);
    const places = graph.input('places', 'int32', ['rows', 2]);
    const width = graph.cast(graph.op('Shape', [cells], { start: 1 }), 'int64', 'int32');
    // Both index whole heads, so one Gather does the work of a Gather and a Transpose.
    const firstHead = graph.op('Mul', [graph.reshape(cells, [0, 1, -1]), heads]);
    this.toGrid = graph.op('Add', [firstHead, graph.reshape(eachHead, [-1, 1])]);
    const line = graph.op('Add', [graph.op('Mul', [graph.slice(places, 1, 0, 1), heads]), eachHead]);
    this.toRows = graph.op('Add', [graph.op('Mul', [line, width]), graph.slice(places, 1, 1, 2)]);
    this.mask = graph.cast(graph.input('mask', 'float32', ['sources', 1, 1, 'keys']), 'float32', weights.attentionType);
  }

  /** [rows, heads x dKv] to [sources, heads, width, dKv]. */
  fold(x: Value): Value {
    return this.gatherHeads(x, this.toGrid);
  }

  /** Keys are kept as [sources, heads, dKv, keys], the layout that the product reads fastest. */
  foldKeys(x: Value): Value {
    return this.model.graph.op('Transpose', [this.fold(x)], { perm: [0, 1, 3, 2] });
  }

  /** Attention of flat queries over folded keys and values. T5 does not scale its scores. */
  attend(queries: Value, keys: Value, values: Value, bias?: Value): Value {
    const { graph, spec } = this.model;
    const scores = graph.op('MatMul', [this.fold(queries), keys]);
    const masked = graph.op('Add', [bias ? graph.op('Add', [scores, bias]) : scores, this.mask]);
    const context = graph.op('MatMul', [graph.op('Softmax', [masked]), values]);
    return graph.reshape(this.gatherHeads(context, this.toRows), [-1, spec.heads * spec.dKv]);
  }

  private gatherHeads(x: Value, indices: Value): Value {
    const { graph, spec } = this.model;
    return graph.op('Gather', [graph.reshape(x, [-1, spec.dKv]), indices]);
  }
}
