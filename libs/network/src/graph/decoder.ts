import type { Grid } from './grid.js';
import { type AttentionKernel, cachedSelfAttention } from './self-attention.js';
import type { Attend, Transformer } from './transformer.js';

/**
 * One decoder step. Each row brings its last token and its position, and rows need not be at the same position.
 * It gives `decoded` [rows, dModel].
 */
export function buildDecoder(model: Transformer, grid: Grid, kernel: AttentionKernel): void {
  const { graph, spec, weights } = model;
  const tokens = graph.input('tokens', 'int32', ['rows']);
  const positions = graph.input('positions', 'int32', ['rows']);
  const cross: Attend = (project, layer) => {
    const [keys, values] = [0, 1].map((i) =>
      graph.input(`cross.${2 * layer + i}`, weights.attentionType, [
        'sources',
        spec.heads,
        `${i}.lines`,
        `${i}.columns`,
      ]),
    );
    return grid.attendAcross(project('q'), keys, values, layer);
  };
  graph.output(
    'decoded',
    'float32',
    model.stack('decoder', tokens, { self: cachedSelfAttention(model, kernel, positions), cross }, positions),
  );
}
