// The gradient of each operator that the layers use. Activations are [rows, width].
import type { Graph, Node, Value } from '#onnx';
import type { Tape } from './tape.js';

type Rule = (tape: Tape, node: Node, gradient: Value) => void;

const inputsOf = (node: Node) => node.inputs.map((input) => (input || undefined) as Value);

/** Elementwise arithmetic on values and plain numbers. */
export function arithmetic(graph: Graph) {
  const operator =
    (type: string) =>
    (...operands: (Value | number)[]) =>
      operands
        .map((operand) => (typeof operand === 'number' ? graph.literal('float32', operand) : operand))
        .reduce((left, right) => graph.op(type, [left, right]));
  return { add: operator('Add'), sub: operator('Sub'), mul: operator('Mul'), div: operator('Div') };
}

export const sumOfRows = (graph: Graph, x: Value): Value =>
  graph.op('ReduceSum', [x, graph.literal('int64', [0])], { keepdims: 0 });

/** A vector that was added to every row gets the sum of the rows' gradients. */
function addToTerm(tape: Tape, term: Value, gradient: Value): void {
  tape.add(term, () => (tape.parameters.get(term)?.length === 1 ? sumOfRows(tape, gradient) : gradient));
}

function norm(isCentred: boolean): Rule {
  return (tape, node, gradient) => {
    const [x, weight, bias] = inputsOf(node);
    const { sub, mul } = arithmetic(tape);
    const meanOf = (value: Value) => tape.op('ReduceMean', [value, tape.literal('int64', [-1])]);
    // The operator gives the statistics that it used, if it is asked for them.
    const [mean, inverseDeviation] = ['mean', 'inverseDeviation'].map((name) => `${node.outputs[0]}:${name}` as Value);
    node.outputs.push(...(isCentred ? [mean] : []), inverseDeviation);
    const normalised = mul(isCentred ? sub(x, mean) : x, inverseDeviation);
    tape.add(weight, () => sumOfRows(tape, mul(gradient, normalised)));
    addToTerm(tape, bias, gradient);
    tape.add(x, () => {
      const scaled = mul(gradient, weight);
      const centred = isCentred ? sub(scaled, meanOf(scaled)) : scaled;
      return mul(sub(centred, mul(normalised, meanOf(mul(scaled, normalised)))), inverseDeviation);
    });
  };
}

/** An elementwise function, given its slope from its input and output. */
const elementwise =
  (slope: (tape: Tape, x: Value, y: Value, node: Node) => Value): Rule =>
  (tape, node, gradient) => {
    const [x] = inputsOf(node);
    tape.add(x, () => tape.op('Mul', [gradient, slope(tape, x, node.outputs[0] as Value, node)]));
  };

function geluSlope(tape: Tape, x: Value, y: Value, { attributes }: Node): Value {
  const { add, sub, mul } = arithmetic(tape);
  const square = mul(x, x);
  if (attributes.approximate !== 'tanh') {
    const density = mul(tape.op('Exp', [mul(square, -0.5)]), (2 * Math.PI) ** -0.5);
    return add(mul(add(tape.op('Erf', [mul(x, Math.SQRT1_2)]), 1), 0.5), mul(x, density));
  }
  // The approximation is x times the sigmoid of a cubic.
  const linear = 2 * Math.sqrt(2 / Math.PI);
  const cubic = 0.044715 * linear;
  const sigmoid = tape.op('Sigmoid', [mul(x, add(mul(square, cubic), linear))]);
  return add(sigmoid, mul(y, sub(1, sigmoid), add(mul(square, 3 * cubic), linear)));
}

export const rules: Partial<Record<string, Rule>> = {
  Add: (tape, node, gradient) => inputsOf(node).forEach((term) => addToTerm(tape, term, gradient)),
  Mul(tape, node, gradient) {
    const factors = inputsOf(node);
    factors.forEach((factor, i) => tape.add(factor, () => tape.op('Mul', [gradient, factors[1 - i]])));
  },
  /** Only as a dense layer has it: alpha x Wᵀ, plus a third input. */
  Gemm(tape, node, gradient) {
    const [x, matrix, term] = inputsOf(node);
    const { alpha = { float: 1 } } = node.attributes;
    tape.accumulate(x, (sum) => tape.op('Gemm', [gradient, matrix, sum], { alpha }));
    // The product's own transposing is slow, and is repeated for every 128 columns of the result.
    tape.accumulate(matrix, (sum) => tape.op('Gemm', [tape.op('Transpose', [gradient]), x, sum], { alpha }));
    addToTerm(tape, term, gradient);
  },
  /** Only rows or columns of a matrix. */
  Gather(tape, node, gradient) {
    const [table, indices] = inputsOf(node);
    const axis = Number(node.attributes.axis ?? 0);
    const size = tape.op('Shape', [table], { start: 1 - axis, end: 2 - axis });
    const sizes = [tape.literal('int64', [-1]), size];
    const listed = tape.reshape(indices, axis ? [1, -1] : [-1, 1]);
    let flat = tape.op('Reshape', [gradient, tape.op('Concat', axis ? sizes.reverse() : sizes, { axis: 0 })]);
    const padding = tape.paddingRows.get(table);
    if (padding !== undefined)
      flat = tape.op('Where', [
        tape.op('Equal', [listed, tape.literal('int32', padding)]),
        tape.literal('float32', 0),
        flat,
      ]);
    const places = tape.op('Expand', [listed, tape.op('Shape', [flat])]);
    tape.accumulate(table, (sum = tape.op('ConstantOfShape', [tape.op('Shape', [table])])) =>
      tape.op('ScatterElements', [sum, places, flat], { axis, reduction: 'add' }),
    );
  },
  /** Only a matrix. */
  Transpose: (tape, node, gradient) => tape.add(inputsOf(node)[0], () => tape.op('Transpose', [gradient])),
  SimplifiedLayerNormalization: norm(false),
  LayerNormalization: norm(true),
  Relu: elementwise((tape, _x, y) => tape.op('Sign', [y])),
  Sigmoid: elementwise((tape, _x, y) => arithmetic(tape).mul(y, arithmetic(tape).sub(1, y))),
  Gelu: elementwise(geluSlope),
};
