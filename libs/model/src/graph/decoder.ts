import type { Value } from '../onnx/graph.js';
import { Grid } from './grid.js';
import type { Attend, T5 } from './t5.js';

/**
 * One decoder step. Each row brings its last token and its position, and rows need not be at the same position.
 * It gives `logProbs` [rows, vocabulary], and `normaliser` [rows, 1], which turns them back into logits and is not
 * finite for a row with a logit that is not.
 */
export function buildDecoder(t5: T5): void {
  const { graph, config, weights } = t5;
  const tokens = graph.input('tokens', 'int32', ['rows']);
  const grid = new Grid(t5);
  const cross: Attend = (project, layer) => {
    const input = (i: number, ...dims: (string | number)[]) =>
      graph.input(`cross.${2 * layer + i}`, weights.attentionType, ['sources', config.heads, ...dims]);
    return grid.attend(project('q'), input(0, config.dKv, 'keys'), input(1, 'keys', config.dKv));
  };
  const logits = t5.logits(t5.stack('decoder', tokens, cachedSelfAttention(t5), cross));
  const logProbs = graph.op('LogSoftmax', [logits]);
  // The softmax kernel can swallow a NaN; a sum cannot.
  const poison = graph.op('Mul', [graph.reduce('Sum', logits), graph.literal('float32', 0)]);
  const first = (x: Value) => graph.slice(x, 1, 0, 1);
  const normaliser = graph.op('Add', [graph.op('Sub', [first(logits), first(logProbs)]), poison]);
  graph.output('logProbs', 'float32', logProbs);
  graph.output('normaliser', 'float32', normaliser);
}

/**
 * Self-attention over caches `past.N` [rows, heads, capacity, dKv]. The caller binds `present.N` to the same memory,
 * so the kernel appends in place and reads each row only as far as its own position.
 *
 * Rows that started together share a position, so the bias is worked out for each of the few `cohorts` (their
 * positions) and then dealt to the rows by `cohortOf`. `length` is the furthest position plus one.
 */
function cachedSelfAttention(t5: T5): Attend {
  const { graph, config, weights } = t5;
  const { heads, dKv } = config;
  const positions = graph.input('positions', 'int32', ['rows']);
  const length = graph.input('length', 'int32', []);
  const cohortOf = graph.input('cohortOf', 'int32', ['rows']);
  const cohorts = graph.input('cohorts', 'int32', ['cohorts', 1, 1]);
  const steps = graph.op('Range', [graph.literal('int32', 0), length, graph.literal('int32', 1)]);
  const bias = t5.relativeBias('decoder', graph.op('Sub', [steps, cohorts]), (byHead) =>
    graph.op('Gather', [graph.op('Transpose', [byHead], { perm: [1, 0, 2, 3] }), cohortOf]),
  );
  return (project, layer) => {
    const slots = [2 * layer, 2 * layer + 1];
    const past = slots.map((i) => graph.input(`past.${i}`, weights.attentionType, ['rows', heads, 'capacity', dKv]));
    const packed = graph.reshape(project('q', 'k', 'v'), [0, 1, -1]);
    const none = undefined;
    const [context, ...present] = graph.multi(
      3,
      'com.microsoft.GroupQueryAttention',
      [packed, none, none, ...past, positions, length, none, none, none, bias(layer)],
      { num_heads: heads, kv_num_heads: heads, scale: { float: 1 } },
    );
    present.forEach((value, i) => graph.output(`present.${slots[i]}`, weights.attentionType, value));
    return graph.reshape(context, [-1, heads * dKv]);
  };
}
