import { type DataType, Graph } from '#onnx';

/**
 * Copies runs of positions from the caches `source.N` to `target.N`, all seen as [lines, dKv] with a line for each
 * slot, head and position. The caller binds `copied.N` to the target's memory, so nothing else moves.
 *
 * The runs are laid end to end: `ends` says where each stops, `total` where the last does, and `offsets` [runs, 2]
 * what turns a place in that sequence into its first head's line in the source and in the target.
 */
export function buildCopy(tensors: number, type: DataType, dKv: number): Graph {
  const graph = new Graph();
  const places = graph.reshape(graph.range(graph.input('total', 'int32', [])), [-1, 1]);
  const run = graph.count(graph.op('LessOrEqual', [graph.input('ends', 'int32', ['runs']), places]));
  const offsets = graph.op('Gather', [graph.input('offsets', 'int32', ['runs', 2]), graph.reshape(run, [-1])]);
  const firstHead = graph.op('Add', [offsets, places]);
  const headOffsets = graph.input('headOffsets', 'int32', ['heads']);
  const lines = (side: number) => graph.op('Add', [graph.slice(firstHead, 1, side, side + 1), headOffsets]);
  const from = graph.reshape(lines(0), [-1]);
  const to = graph.cast(graph.reshape(lines(1), [-1, 1]), 'int32', 'int64');
  for (let i = 0; i < tensors; i++) {
    const moved = graph.op('Gather', [graph.input(`source.${i}`, type, ['sourceLines', dKv]), from]);
    const target = graph.input(`target.${i}`, type, ['targetLines', dKv]);
    graph.output(`copied.${i}`, type, graph.op('ScatterND', [target, to, moved]));
  }
  return graph;
}

/** Gives `shortened.N`: the cross-attention caches `cross.N` with only their first `keys` positions. */
export function buildShortening(tensors: number, type: DataType, turnsKeys: boolean): Graph {
  const graph = new Graph();
  const keys = graph.input('keys', 'int64', [1]);
  for (let i = 0; i < tensors; i++) {
    const cache = graph.input(`cross.${i}`, type, ['sources', 'heads', `${i}.lines`, `${i}.columns`]);
    const axis = graph.literal('int64', [turnsKeys && i % 2 === 0 ? 3 : 2]);
    graph.output(`shortened.${i}`, type, graph.op('Slice', [cache, graph.literal('int64', [0]), keys, axis]));
  }
  return graph;
}
