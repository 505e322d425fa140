// Muon (Jordan et al., 2024) as in PyTorch: a matrix moves along its momentum with every singular value brought near 1.
import { Graph, type Value } from '#onnx';
import { arithmetic } from '../gradients/rules.js';

const momentum = 0.95;
/** Each round of Newton-Schulz puts a singular value s through a s + b s^3 + c s^5. */
const [a, b, c] = [3.4445, -4.775, 2.0315];
const rounds = 5;

/** This makes a step as large as AdamW's usual one (Liu et al., 2025), so that one learning rate serves both. */
export const muonStepSize = (shape: number[], rate: number): number => 0.2 * rate * Math.sqrt(Math.max(...shape));

/** `isTall` is for a matrix with more rows than columns. The products are then taken from its shorter side. */
export function muonGraph(isTall: boolean): Graph {
  const graph = new Graph();
  const { add, sub, mul, div } = arithmetic(graph);
  const [values, first, sum] = ['values', 'first', 'sum'].map((name) =>
    graph.input(name, 'float32', ['rows', 'columns']),
  );
  const [gradientScale, stepSize, decay] = ['gradientScale', 'stepSize', 'decay'].map((name) =>
    graph.input(name, 'float32', []),
  );
  const gradient = mul(sum, mul(gradientScale, 1 - momentum));
  const newFirst = add(mul(first, momentum), gradient);
  const ahead = add(mul(newFirst, momentum), gradient);
  let x = div(ahead, add(graph.op('ReduceL2', [ahead]), 1e-7));
  for (let round = 0; round < rounds; round++) {
    const square = graph.op('Gemm', [x, x], isTall ? { transA: 1 } : { transB: 1 });
    const powers = graph.op('Gemm', [square, square, square], { alpha: { float: c }, beta: { float: b } });
    const factors: Value[] = isTall ? [x, powers] : [powers, x];
    x = graph.op('Gemm', [...factors, x], { beta: { float: a } });
  }
  graph.output('newValues', 'float32', sub(mul(values, decay), mul(x, stepSize)));
  graph.output('newFirst', 'float32', newFirst);
  return graph;
}
