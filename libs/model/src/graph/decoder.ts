import type { Value } from '../onnx/graph.js';
import { Grid } from './grid.js';
import { type AttentionKernel, cachedSelfAttention } from './self-attention.js';
import type { Attend, T5 } from './t5.js';

/**
 * One decoder step. Each row brings its last token and its position, and rows need not be at the same position.
 * It gives `logProbs` [rows, vocabulary], and `normaliser` [rows, 1], which turns them back into logits and is not
 * finite for a row with a logit that is not.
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
  const logits = t5.logits(t5.stack('decoder', tokens, cachedSelfAttention(t5, kernel), cross));
  const logProbs = graph.op('LogSoftmax', [logits]);
  // The softmax kernel can swallow a NaN; a sum cannot.
  const poison = graph.op('Mul', [graph.reduce('Sum', logits), graph.literal('float32', 0)]);
  const first = (x: Value) => graph.slice(x, 1, 0, 1);
  const normaliser = graph.op('Add', [graph.op('Sub', [first(logits), first(logProbs)]), poison]);
  graph.output('logProbs', 'float32', logProbs);
  graph.output('normaliser', 'float32', normaliser);
}
