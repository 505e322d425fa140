import { tensor, type Tensor, type Value } from '#onnx';
import type { Attend, Transformer } from './transformer.js';

/**
 * Dense layers see one flat list of rows. Attention sees them as a grid with a line for each source, so that a
 * source's keys are kept once and meet all its rows in one matrix product.
 *
 * Inputs: `cells` [sources, width] holds the row in each cell, and any row of the source in a spare cell. `places`
 * [rows, 2] holds each row's source and column. A `prefix` goes before these names.
 */
export class Grid {
  /** Each row's column. */
  readonly columns: Value;
  /** Each row's source. */
  protected readonly sources: Value;
  protected readonly cells: Value;
  protected readonly width: Value;
  private readonly toGrid: Value;
  private readonly toRows: Value;
  /** [sources, 1, 1, keys]: 0 for a source's tokens, and far below any score for its padding. */
  readonly mask: Value;

  constructor(
    protected readonly model: Transformer,
    prefix = '',
  ) {
    const { graph, spec, weights } = model;
    const heads = graph.literal('int32', spec.heads);
    const eachHead = graph.literal('int32', [...Array(spec.heads).keys()]);
    const cells = (this.cells = graph.input(`${prefix}cells`, 'int32', ['sources', `${prefix}width`]));
    const places = graph.input(`${prefix}places`, 'int32', [`${prefix}rows`, 2]);
    this.columns = graph.reshape(graph.slice(places, 1, 1, 2), [-1]);
    this.sources = graph.reshape(graph.slice(places, 1, 0, 1), [-1]);
    const width = (this.width = graph.cast(graph.op('Shape', [cells], { start: 1 }), 'int64', 'int32'));
    // Both index whole heads, so one Gather does the work of a Gather and a Transpose.
    const firstHead = graph.op('Mul', [graph.reshape(cells, [0, 1, -1]), heads]);
    this.toGrid = graph.op('Add', [firstHead, graph.reshape(eachHead, [-1, 1])]);
    const line = graph.op('Add', [graph.op('Mul', [graph.slice(places, 1, 0, 1), heads]), eachHead]);
    this.toRows = graph.op('Add', [graph.op('Mul', [line, width]), graph.slice(places, 1, 1, 2)]);
    this.mask = graph.cast(
      graph.input(`${prefix}mask`, 'float32', ['sources', 1, 1, `${prefix}keys`]),
      'float32',
      weights.attentionType,
    );
  }

  /** [rows, heads x dKv] to [sources, heads, width, dKv]. */
  fold(x: Value): Value {
    return this.gatherHeads(x, this.toGrid);
  }

  /** Keys are kept as [sources, heads, dKv, keys], the layout that the product reads fastest. */
  foldKeys(x: Value): Value {
    return this.model.graph.op('Transpose', [this.fold(x)], { perm: [0, 1, 3, 2] });
  }

  /** The encoder's self-attention. `bias` is [heads, width, width]. */
  attendWithin(project: Parameters<Attend>[0], bias?: Value): Value {
    return this.attend(project('q'), this.foldKeys(project('k')), this.fold(project('v')), bias);
  }

  /** A decoder layer's cross-attention. */
  attendAcross(queries: Value, keys: Value, values: Value, _layer: number): Value {
    return this.attend(queries, keys, values);
  }

  /** Attention of flat queries over folded keys and values. */
  private attend(queries: Value, keys: Value, values: Value, bias?: Value): Value {
    const { graph, spec } = this.model;
    const scale = () =>
      graph.cast(graph.literal('float32', spec.attentionScale), 'float32', this.model.weights.attentionType);
    const scaled = spec.attentionScale === 1 ? queries : graph.op('Mul', [queries, scale()]);
    const scores = graph.op('MatMul', [this.fold(scaled), keys]);
    const masked = graph.op('Add', [bias ? graph.op('Add', [scores, bias]) : scores, this.mask]);
    const context = graph.op('MatMul', [this.model.drop(graph.op('Softmax', [masked]), 'attention'), values]);
    return this.unfold(context);
  }

  /** The reverse of `fold`. */
  unfold(x: Value): Value {
    const { graph, spec } = this.model;
    return graph.reshape(this.gatherHeads(x, this.toRows), [-1, spec.heads * spec.dKv]);
  }

  private gatherHeads(x: Value, indices: Value): Value {
    const { graph, spec } = this.model;
    return graph.op('Gather', [graph.reshape(x, [-1, spec.dKv]), indices]);
  }
}

export const maskedScore = -30_000;

/** The inputs of a grid, from each source's rows and length, which is padded to `keys`. */
export function gridInputs(lines: number[][], width: number, lengths: number[], keys: number): Record<string, Tensor> {
  const rows = lines.reduce((sum, line) => sum + line.length, 0);
  const cells = new Int32Array(lines.length * width);
  const places = new Int32Array(2 * rows);
  const mask = new Float32Array(lines.length * keys);
  lines.forEach((line, source) => {
    cells.fill(line[0], source * width, (source + 1) * width).set(line, source * width);
    mask.fill(maskedScore, source * keys + lengths[source], (source + 1) * keys);
    line.forEach((row, column) => {
      places[2 * row] = source;
      places[2 * row + 1] = column;
    });
  });
  return {
    cells: tensor(cells, [lines.length, width]),
    places: tensor(places, [rows, 2]),
    mask: tensor(mask, [lines.length, 1, 1, keys]),
  };
}
