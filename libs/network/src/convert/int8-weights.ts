import type { Matrix, Project, Outliers } from '../graph/transformer.js';
import type { DataType, Value } from '#onnx';
import { hadamard, rotate } from './hadamard.js';
import { quantise } from './quantise.js';
import { StoredWeights } from './stored-weights.js';

const rotationBlock = 32;
/** In a narrower model the rotation would cost too large a share of the products that it guards. */
const leastRotatedWidth: Record<Outliers, number> = { hidden: 256, output: 256, normed: 768 };

/**
 * 8-bit weights with a scale for each output, and 8-bit activations with a scale for each row. A row's scale comes
 * from that row alone and integer sums are exact, so its result does not depend on its neighbours.
 *
 * One huge value would leave the rest of its row few levels. Where such outliers are common, both sides of the product
 * are first turned by the same orthogonal matrix, which spreads an outlier over its block and keeps the result.
 */
export class Int8Weights extends StoredWeights {
  readonly attentionType = 'float32';
  private zeroPoints?: Value;

  dense(input: Value, _type: DataType, outliers?: Outliers): Project {
    const { graph, spec } = this;
    const width = outliers === 'hidden' ? spec.dFf : spec.dModel;
    const block = outliers && spec.dModel >= leastRotatedWidth[outliers] ? Math.min(rotationBlock, width & -width) : 1;
    const x = block > 1 ? this.rotate(input, block, width) : input;
    // A row of zeros gets a scale of 0, which cancels whatever its bytes are.
    const rowScales = graph.op('Mul', [this.largestOfRows(x), graph.literal('float32', 1 / 127)]);
    const flatScales = graph.reshape(rowScales, [-1]);
    // The fast kernels take unsigned activations. Every dense layer of a graph sees the same number of rows.
    const zero = graph.literal('uint8', 128);
    this.zeroPoints ??= graph.op('Expand', [zero, graph.op('Shape', [flatScales])]);
    const bytes = graph.op('QuantizeLinear', [x, flatScales, this.zeroPoints], { axis: 0 });
    return (matrices) => {
      const [matrix, columnScales] = this.matrix(matrices, block);
      const product = graph.op('com.microsoft.MatMulIntegerToFloat', [bytes, matrix, rowScales, columnScales, zero]);
      // The operator's own bias would be multiplied by the rows' scales.
      const bias = this.biasOf(matrices);
      return bias ? graph.op('Add', [product, bias]) : product;
    };
  }

  private rotate(x: Value, block: number, width: number): Value {
    const { graph } = this;
    const rotation = this.store(`hadamard${block}`, 'float32', [block, block], () => [hadamard(block)]);
    return graph.reshape(graph.op('MatMul', [graph.reshape(x, [-1, block]), rotation]), [-1, width]);
  }

  private matrix(matrices: Matrix[], block: number): [Value, Value] {
    const { name, shape } = this.describe(matrices);
    const [outputs, inputs] = shape;
    const scales = new Float32Array(outputs);
    const rows = this.rowsOf(matrices, (piece) => rotate(piece, block));
    return [
      this.store(name, 'int8', [inputs, outputs], () => [quantise(rows, inputs, scales)]),
      this.store(`${name}.scales`, 'float32', [outputs], () => [scales]),
    ];
  }
}
