import type { Precision } from '#checkpoint';
import type { Value } from '#onnx';
import type { T5 } from './t5.js';

/** The vocabulary as `count` runs of `size` tokens. The last may be padded. */
export interface Tiles {
  size: number;
  count: number;
  /** The most rows to score at once. */
  rows: number;
}

const tileSize = 1024;

/**
 * In int8, passes over a large vocabulary's logits take as long as the product that made them, unless they find them in
 * the core's own cache. So the output layer works on a tile at a time.
 */
export function tilesOf(vocabSize: number, precision: Precision): Tiles {
  if (precision !== 'int8' || vocabSize <= 2 * tileSize) return { size: vocabSize, count: 1, rows: Infinity };
  return { size: tileSize, count: Math.ceil(vocabSize / tileSize), rows: 160 };
}

/**
 * The output layer, for the rows of `decoded` that `row` names. It gives each tile's `logits.N` [rows, size], and a
 * `summary` that has, for one tile after another:
 *
 * - for each row, the sum of its logits, which shows a NaN that the softmax kernel would swallow;
 * - for each row, its first logit, and then the same less the row's log-sum-exp.
 *
 * With several tiles it also has what lets a choice skip most of them:
 *
 * - for each row, its highest logit;
 * - for each of the rows numbered `tempered`, its first logit times its `coldness`, less the log-sum-exp of all such.
 */
export function buildOutput(t5: T5, { size, count }: Tiles): void {
  const { graph, config } = t5;
  const decoded = graph.input('decoded', 'float32', ['all', config.dModel]);
  const logitsOf = t5.outputLayer(graph.op('Gather', [decoded, graph.input('row', 'int32', ['rows'])]));
  const [tempered, coldness] =
    count > 1 ? [graph.input('tempered', 'int32', ['views']), graph.input('coldness', 'float32', ['views', 1])] : [];
  const first = (x: Value) => graph.op('Gather', [x, graph.literal('int64', [0])], { axis: 1 });
  const firstShare = (x: Value) => first(graph.op('LogSoftmax', [x]));
  const parts: Value[] = [];
  for (let tile = 0; tile < count; tile++) {
    const end = Math.min((tile + 1) * size, config.vocabSize);
    const logits = logitsOf(tile * size, end);
    parts.push(graph.reduce('Sum', logits), first(logits), firstShare(logits));
    if (tempered)
      parts.push(
        graph.reduce('Max', logits),
        firstShare(graph.op('Mul', [graph.op('Gather', [logits, tempered]), coldness])),
      );
    graph.output(`logits.${tile}`, 'float32', graph.pad(logits, (tile + 1) * size - end, -Infinity));
  }
  // ONNX Runtime orders nodes by walking back from the outputs. With one to walk from, it finishes a tile at a time.
  graph.output('summary', 'float32', graph.op('Concat', parts, { axis: 0 }));
}
