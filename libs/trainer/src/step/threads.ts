// How a step uses the cores, in ways that cannot change its result.
import type { ModelSpec } from '#checkpoint';

/**
 * Parts are dealt to lanes, each with its own sums of gradients. Lanes keep cores busier than threads within an operator
 * do, but for a large model another set of sums and activations would cost gigabytes.
 */
export const lanesFor = (parameters: number): number => (parameters > 200e6 ? 1 : parameters > 20e6 ? 2 : 4);

/** ONNX Runtime adds a product's terms in another order once a thread's share of it is narrower than this. */
const leastColumnsInThread = 80;

/** The most threads that may share an operator. With no more than there are heads, attention's products stay whole. */
export function mostThreadsInOperator({ dModel, dFf, dKv, heads, vocabSize }: ModelSpec): number {
  return Math.min(heads, Math.floor(Math.min(dModel, dFf, heads * dKv, vocabSize) / leastColumnsInThread));
}
