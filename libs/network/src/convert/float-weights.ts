import type { Project, Outliers } from '../graph/transformer.js';
import type { DataType, Value } from '#onnx';
import { narrow } from './narrow.js';
import { StoredWeights } from './stored-weights.js';

/** Matrices and attention in one floating-point type. Norms, the residual stream and the logits stay in float32. */
export class FloatWeights extends StoredWeights {
  constructor(
    readonly attentionType: 'float32' | 'float16' | 'bfloat16',
    ...rest: ConstructorParameters<typeof StoredWeights>
  ) {
    super(...rest);
  }

  dense(x: Value, from: DataType, outliers?: Outliers): Project {
    const { graph } = this;
    const type = outliers === 'output' ? 'float32' : this.attentionType;
    if (outliers === 'hidden' && type === 'float16') {
      // These values and their products pass float16's largest number, so each row is scaled to 1 and back.
      const largest = graph.op('Add', [this.largestOfRows(x), graph.literal('float32', 1e-30)]);
      const project = this.dense(graph.op('Div', [x, largest]), from);
      return (matrices, to) => {
        const unbiased = matrices.map((matrix) => ({ ...matrix, bias: undefined }));
        const [product, bias] = [graph.op('Mul', [project(unbiased, to), largest]), this.biasOf(matrices)];
        return bias ? graph.op('Add', [product, bias]) : product;
      };
    }
    const input = graph.cast(x, from, type);
    return (matrices, to) => {
      const rows = this.rowsOf(matrices, (piece) => (type === 'float32' ? piece : narrow(piece, type)));
      const { name, shape } = this.describe(matrices);
      const matrix = this.store(name, type, shape, () => rows);
      const bias = this.biasOf(matrices);
      const operands = [input, matrix, ...(bias ? [graph.cast(bias, 'float32', type)] : [])];
      return graph.cast(graph.op('Gemm', operands, { transB: 1 }), type, to);
    };
  }
}
