import { Grid } from './grid.js';
import type { T5 } from './t5.js';

/**
 * Encodes sources whose `tokens` lie end to end, and gives each decoder layer's cross-attention keys and values as
 * `cross.0`, `cross.1` and so on, keys first. `steps` counts from 0 to the grid's width.
 */
export function buildEncoder(t5: T5): void {
  const { graph, weights } = t5;
  const tokens = graph.input('tokens', 'int32', ['rows']);
  const steps = graph.input('steps', 'int32', ['width']);
  const grid = new Grid(t5);
  const bias = t5.relativeBias('encoder', graph.op('Sub', [steps, graph.reshape(steps, [-1, 1])]));
  const encoded = t5.stack('encoder', tokens, (project, layer) =>
    grid.attend(project('q'), grid.foldKeys(project('k')), grid.fold(project('v')), bias(layer)),
  );
  t5.crossKeysAndValues(encoded)
    .flatMap(([keys, values]) => [grid.foldKeys(keys), grid.fold(values)])
    .forEach((value, i) => graph.output(`cross.${i}`, weights.attentionType, value));
}
