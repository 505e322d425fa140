import { encodeGraph } from '../graph/encode.js';
import { Graph } from '../graph/graph.js';
import { Session, tensor } from './session.js';

const [rows, size] = [4, 64];
let saturates: Promise<boolean> | undefined;

async function probe(): Promise<boolean> {
  const graph = new Graph();
  const filled = (type: 'uint8' | 'int8', height: number, value: number) =>
    graph.constant(type, { type, dims: [height, size], data: new Uint8Array(height * size).fill(value) });
  const scales = [graph.input('scale', 'float32', []), graph.literal('float32', 1)];
  const operands = [filled('uint8', rows, 255), filled('int8', size, 127), ...scales];
  graph.output('sums', 'float32', graph.op('com.microsoft.MatMulIntegerToFloat', operands));
  const session = await Session.open(encodeGraph(graph));
  const sums = new Float32Array(rows * size);
  await session.run({ scale: tensor(Float32Array.of(1), []) }, { sums: tensor(sums, [rows, size]) });
  session.close();
  return sums[0] !== size * 255 * 127;
}

/**
 * The settings under which int8 products are exact. On x64 without VNNI, sums of unsigned by signed bytes saturate,
 * and the cure is to make the weights unsigned. That halves the speed where VNNI is present, so the processor is tried.
 */
export async function exactInt8Settings(): Promise<Record<string, string>> {
  return (await (saturates ??= probe())) ? { 'session.x64quantprecision': '1' } : {};
}
