import type { Project } from '../graph/t5.js';
import type { Value } from '../onnx/graph.js';
import { StoredWeights } from './stored-weights.js';

export class Float32Weights extends StoredWeights {
  readonly attentionType = 'float32';

  dense(x: Value): Project {
    return (names) => {
      const matrix = this.store(names.join('+'), 'float32', this.shapeOf(names), () => this.rowsOf(names));
      return this.graph.op('Gemm', [x, matrix], { transB: 1 });
    };
  }
}
