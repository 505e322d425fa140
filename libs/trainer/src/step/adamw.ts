// AdamW (Loshchilov and Hutter, 2019) as in PyTorch.
import { Graph } from '#onnx';
import { arithmetic } from '../gradients/rules.js';

const [beta1, beta2, epsilon] = [0.9, 0.999, 1e-8];

/** The factors of the step numbered `step`, from 1. */
export const adamwFactors = (step: number, rate: number) => ({
  stepSize: rate / (1 - beta1 ** step),
  correction: (1 - beta2 ** step) ** -0.5,
});

export function adamwGraph(): Graph {
  const graph = new Graph();
  const { add, sub, mul, div } = arithmetic(graph);
  const [values, first, second, sum] = ['values', 'first', 'second', 'sum'].map((name) =>
    graph.input(name, 'float32', ['size']),
  );
  const [gradientScale, stepSize, correction, decay] = ['gradientScale', 'stepSize', 'correction', 'decay'].map(
    (name) => graph.input(name, 'float32', []),
  );
  const gradient = mul(sum, gradientScale);
  const newFirst = add(mul(first, beta1), mul(gradient, 1 - beta1));
  const newSecond = add(mul(second, beta2), mul(gradient, gradient, 1 - beta2));
  const change = div(mul(newFirst, stepSize), add(mul(graph.op('Sqrt', [newSecond]), correction), epsilon));
  graph.output('newValues', 'float32', sub(mul(values, decay), change));
  graph.output('newFirst', 'float32', newFirst);
  graph.output('newSecond', 'float32', newSecond);
  return graph;
}
