import type { Grid } from './grid.js';
import type { Attend, Transformer } from './transformer.js';

/**
 * Encodes sources whose `tokens` lie end to end, and gives each decoder layer's cross-attention keys and values as
 * `cross.0`, `cross.1` and so on, keys first. `steps` counts from 0 to the grid's width.
 */
export function buildEncoder(model: Transformer, grid: Grid): void {
  const { graph, weights } = model;
  const tokens = graph.input('tokens', 'int32', ['rows']);
  const steps = graph.input('steps', 'int32', ['width']);
  const bias = model.relativeBias('encoder', graph.op('Sub', [steps, graph.reshape(steps, [-1, 1])]));
  const self: Attend = (project, layer) => grid.attendWithin(project, bias(layer));
  model
    .crossKeysAndValues(model.stack('encoder', tokens, { self }, grid.columns))
    .flatMap(([keys, values]) => [grid.foldKeys(keys), grid.fold(values)])
    .forEach((value, i) => graph.output(`cross.${i}`, weights.attentionType, value));
}
