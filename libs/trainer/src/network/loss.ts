import type { Value } from '#onnx';
import { arithmetic } from '../gradients/rules.js';
import type { Tape } from '../gradients/tape.js';

/**
 * Cross-entropy with label smoothing, as in PyTorch. It gives each row's as the output `losses`, and differentiates
 * their sum: a step's parts are added up first, and divided by its number of tokens once.
 */
export function differentiateLoss(tape: Tape, logits: Value, vocabSize: number, smoothing: number): void {
  const { add, sub, mul } = arithmetic(tape);
  const labels = tape.input('labels', 'int32', ['target.rows', 1]);
  let losses!: Value;
  tape.backward(logits, () => {
    const logProbs = tape.op('LogSoftmax', [logits]);
    losses = mul(tape.op('GatherElements', [logProbs, labels], { axis: 1 }), smoothing - 1);
    // Not Exp, which rounds the values at the end of each thread's share in another way.
    let probabilities = tape.op('Softmax', [logits]);
    if (smoothing > 0) {
      losses = add(losses, mul(tape.reduce('Sum', logProbs), -smoothing / vocabSize));
      probabilities = sub(probabilities, smoothing / vocabSize);
    }
    const wanted = tape.op('Expand', [tape.literal('float32', smoothing - 1), tape.op('Shape', [labels])]);
    return tape.op('ScatterElements', [probabilities, labels, wanted], { axis: 1, reduction: 'add' });
  });
  tape.output('losses', 'float32', losses);
}
