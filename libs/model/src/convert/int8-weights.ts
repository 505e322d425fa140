import type { Project } from '../graph/t5.js';
import type { DataType, Value } from '../onnx/graph.js';
import { hadamard, rotate } from './hadamard.js';
import { quantise } from './quantise.js';
import { StoredWeights } from './stored-weights.js';

const ROT = (process.env.ROT ?? '0,0').split(',').map(Number);

/**
 * 8-bit weights with a scale for each output, and 8-bit activations with a scale for each row. A row's scale comes
 * from that row alone and integer sums are exact, so its result does not depend on its neighbours.
 */
export class Int8Weights extends StoredWeights {
  readonly attentionType = 'float32';
  private zeroPoints?: Value;

  dense(input: Value, _type: DataType, outliers = false): Project {
    const { graph } = this;
    const block = ROT[outliers ? 1 : 0];
    let x = input;
    if (block) {
      const h = this.store(`hadamard${block}`, 'float32', [block, block], () => [hadamard(block)]);
      x = graph.op('Reshape', [graph.op('MatMul', [graph.reshape(x, [-1, block]), h]), graph.op('Shape', [x])]);
    }
    const largest = graph.op('Add', [graph.reduce('Max', graph.op('Abs', [x])), graph.literal('float32', 1e-30)]);
    const rowScales = graph.op('Mul', [largest, graph.literal('float32', 1 / 127)]);
    const flatScales = graph.reshape(rowScales, [-1]);
    // Unsigned activations are what the fast kernels take. Every dense layer of a graph sees the same rows.
    const zero = graph.literal('uint8', 128);
    this.zeroPoints ??= graph.op('Expand', [zero, graph.op('Shape', [flatScales])]);
    const bytes = graph.op('QuantizeLinear', [x, flatScales, this.zeroPoints], { axis: 0 });
    return (names) => {
      const [outputs, inputs] = this.shapeOf(names);
      const scales = new Float32Array(outputs);
      const rows = function* (pieces: Iterable<Float32Array>) {
        for (const piece of pieces) yield block ? rotate(piece, block) : piece;
      };
      const matrix = this.store(names.join('+'), 'int8', [inputs, outputs], () => [
        quantise(rows(this.rowsOf(names)), inputs, scales),
      ]);
      const columnScales = this.store(`${names.join('+')}.scales`, 'float32', [outputs], () => [scales]);
      const one = graph.literal('float32', 1);
      const product = graph.op('com.microsoft.MatMulIntegerToFloat', [bytes, matrix, one, columnScales, zero]);
      return graph.op('Mul', [product, rowScales]);
    };
  }
}
