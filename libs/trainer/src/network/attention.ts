import type { Grid, Transformer } from '#network';
import type { Value } from '#onnx';
import { arithmetic, sumOfRows } from '../gradients/rules.js';
import type { Tape } from '../gradients/tape.js';
import type { Dropout } from './dropout.js';

/** The rows of a batch's sources, or of its targets, and their grid. */
export interface Side {
  grid: Grid;
  /** [examples, 1, width, 1]: 1 for a cell that holds a token, and 0 for a spare one. */
  filled: Value;
}

export interface AttentionInputs {
  queries: Value;
  keys: Value;
  values: Value;
  /** [heads, queries, keys] */
  bias?: Value;
  /** Far below any score where a query may not look. */
  mask: Value;
}

/** Attention of one side's rows over another's. A fold's gradient is the unfold, and the reverse once spare cells are zeroed. */
export function attention(
  tape: Tape,
  { spec }: Transformer,
  dropout: Dropout,
  from: Side,
  to: Side,
  inputs: AttentionInputs,
): Value {
  const { queries, keys, values, bias, mask } = inputs;
  const { add, sub, mul } = arithmetic(tape);
  const product = (a: Value, b: Value, transposed: { transA?: 1; transB?: 1 } = {}, scale = 1) =>
    tape.op('com.microsoft.FusedMatMul', [a, b], { ...transposed, alpha: { float: scale } });
  return tape.fused([queries, keys, values, bias], () => {
    const [q, k, v] = [from.grid.fold(queries), to.grid.fold(keys), to.grid.fold(values)];
    const scores = product(q, k, { transB: 1 }, spec.attentionScale);
    // The runtime adds the bias to the mask once, for all the layers that share them.
    const weights = tape.op('Softmax', [add(scores, bias ? add(bias, mask) : mask)]);
    const maskLike = dropout.site();
    const usedLike = (like: Value) => (maskLike ? mul(weights, maskLike(like)) : weights);
    const context = product(usedLike(weights), v);

    function backward(gradient: Value): void {
      const ofContext = mul(from.grid.fold(gradient), from.filled);
      const ofUsed = product(ofContext, v, { transB: 1 });
      const used = usedLike(ofUsed);
      tape.add(values, () => to.grid.unfold(product(used, ofContext, { transA: 1 })));
      if (![queries, keys, bias].some((value) => tape.isTracked(value))) return;
      // Softmax needs each query's sum of weight times gradient, which the narrower context gives too.
      const sums = tape.reduce('Sum', mul(ofContext, context));
      const ofScores = sub(mul(used, ofUsed), mul(weights, sums));
      tape.add(queries, () => from.grid.unfold(product(ofScores, k, {}, spec.attentionScale)));
      tape.add(keys, () => to.grid.unfold(product(ofScores, q, { transA: 1 }, spec.attentionScale)));
      tape.add(bias, () => sumOfRows(tape, ofScores));
    }
    return [from.grid.unfold(context), backward];
  });
}
