import { Grid } from './grid.js';
import { type AttentionKernel, cachedSelfAttention } from './self-attention.js';
import type { Attend, T5 } from './t5.js';

/**
 * One decoder step. Each row brings its last token and its position, and rows need not be at the same position.
 * It gives `decoded` [rows, dModel].
 */
export function buildDecoder(t5: T5, kernel: AttentionKernel): void {
  const { graph, config, weights } = t5;
  const tokens = graph.input('tokens', 'int32', ['rows']);
  const grid = new Grid(t5);
  const cross: Attend = (project, layer) => {
    const input = (i: number, ...dims: (string | number)[]) =>
      graph.input(`cross.${2 * layer + i}`, weights.attentionType, ['sources', config.heads, ...dims]);
    return grid.attend(project('q'), input(0, config.dKv, 'keys'), input(1, 'keys', config.dKv));
  };
  graph.output('decoded', 'float32', t5.stack('decoder', tokens, cachedSelfAttention(t5, kernel), cross));
}
