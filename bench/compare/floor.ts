import { mock } from 'node:test';
import { convertModel } from '#network';
import { encodeGraph, Graph, Session, tensor } from '#onnx';
import { pinModel } from '#checkpoint';
import { Decoder } from '../../libs/engine/src/decode/decoder.js';
import { cpu } from '../../libs/engine/src/devices/cpu.js';
import { openOn } from '../../libs/engine/src/open.js';
import { Lane } from '../../libs/engine/src/run/lane.js';
import { type Contender, threads } from './context.js';
import type { Workload } from './translation.js';

/** The int8 multiply-adds that a workload needs when each source is encoded once and each distinct prefix is computed once. */
async function multiplyAdds({ model, prefix, examples, recipe }: Workload): Promise<number> {
  const pinned = await pinModel({ name: model, id: model });
  const { spec } = await convertModel(pinned, 'int8');
  const [add, step] = [mock.method(Decoder.prototype, 'add'), mock.method(Decoder.prototype, 'step')];
  // The lane runs on this thread, where its calls can be counted.
  const here = () => ({ remote: new Lane(), isRunning: true, start() {}, async close() {} });
  const generator = await openOn([cpu], pinned, { precision: 'int8' }, here);
  await generator.generate({ prefix, sources: examples.map(({ source }) => source), recipe, seed: 0 });
  await generator.close();
  const [tokens, rows] = [add, step].map((spy) =>
    spy.mock.calls.reduce((sum, call) => sum + call.arguments[0].flat().length, 0),
  );
  mock.reset();
  const { dModel, dFf, heads, dKv, gated, encoderLayers, decoderLayers, vocabSize } = spec;
  const [attention, feedForward] = [heads * dKv, (gated ? 3 : 2) * dFf];
  const encoding = encoderLayers * (4 * attention + feedForward) + decoderLayers * 2 * attention;
  const decoding = decoderLayers * (6 * attention + feedForward) + vocabSize;
  return dModel * (tokens * encoding + rows * decoding);
}

/** Multiply-adds a second, with every core on a large product whose weights stay in its cache. */
async function peakRate(): Promise<number> {
  const [rows, inputs, outputs, products] = [384, 1536, 3968, 200];
  const graph = new Graph();
  const bytes = (name: string, type: 'int8' | 'uint8', dims: number[]) =>
    graph.constant(name, { type, dims, data: new Uint8Array(dims[0] * dims[1]).map((_, i) => i * 37) });
  const operands = [
    bytes('x', 'uint8', [rows, inputs]),
    bytes('w', 'int8', [inputs, outputs]),
    graph.input('scale', 'float32', []),
    graph.literal('float32', 1),
  ];
  graph.output('y', 'float32', graph.op('com.microsoft.MatMulIntegerToFloat', operands));
  const session = await Session.open(encodeGraph(graph));
  const start = performance.now();
  await Promise.all(
    Array.from({ length: threads }, async () => {
      const y = tensor(new Float32Array(rows * outputs), [rows, outputs]);
      for (let i = 0; i < products; i++) await session.run({ scale: tensor(Float32Array.of(1), []) }, { y });
    }),
  );
  session.close();
  return (1000 * threads * products * rows * inputs * outputs) / (performance.now() - start);
}

/** The time that the workload's matrix products alone would take at the machine's best rate. */
export async function floorOf(work: Workload): Promise<Contender> {
  const needed = await multiplyAdds(work);
  return { name: 'Matrix products alone', run: async () => ({ seconds: needed / (await peakRate()), peakBytes: 0 }) };
}
