// Sums the lanes' gradients and moves the parameters, in place, in pieces that stay in a core's cache.
import { encodeGraph, Graph, Session, tensor, type Tensor } from '#onnx';
import { adamwFactors, adamwGraph } from './adamw.js';
import { inParallel } from './in-parallel.js';
import { muonGraph, muonStepSize } from './muon.js';

const pieceSize = 1 << 16;

/** A trained tensor, with its gradient as one term for each lane. Its values and moments are what a checkpoint keeps. */
export interface Parameter {
  shape: number[];
  values: Float32Array;
  gradients: Float32Array[];
  /** The running mean of its gradient. */
  firstMoment: Float32Array;
  /** That of the gradient's square, for AdamW. A matrix without one is moved by Muon. */
  secondMoment?: Float32Array;
}

function sumGraph(lanes: number): Graph {
  const graph = new Graph();
  const terms = Array.from({ length: lanes }, (_, lane) => graph.input(`term${lane}`, 'float32', ['size']));
  const sum = graph.op('Sum', terms);
  graph.output('square', 'float32', graph.op('ReduceSumSquare', [sum]));
  graph.output('sum', 'float32', sum);
  return graph;
}

const scalars = (numbers: Record<string, number>): Record<string, Tensor> =>
  Object.fromEntries(Object.entries(numbers).map(([name, value]) => [name, tensor(Float32Array.of(value), [])]));

export class Optimiser {
  private readonly pieces: { of: Parameter; cut: (whole: Float32Array) => Tensor }[];
  private readonly matrices: Parameter[];

  private constructor(
    parameters: Parameter[],
    private readonly sessions: Record<'sum' | 'adamw' | 'wide' | 'tall', Session>,
    private readonly atOnce: number,
  ) {
    this.pieces = parameters.flatMap((of) =>
      Array.from({ length: Math.ceil(of.values.length / pieceSize) }, (_, i) => ({
        of,
        cut: (whole: Float32Array) => tensor(whole.subarray(i * pieceSize, (i + 1) * pieceSize)),
      })),
    );
    this.matrices = parameters.filter(({ secondMoment }) => !secondMoment);
  }

  static async open(parameters: Parameter[], atOnce: number): Promise<Optimiser> {
    const graphs = [sumGraph(parameters[0].gradients.length), adamwGraph(), muonGraph(false), muonGraph(true)];
    const [sum, adamw, wide, tall] = await Promise.all(graphs.map((graph) => Session.open(encodeGraph(graph))));
    return new Optimiser(parameters, { sum, adamw, wide, tall }, atOnce);
  }

  /** Adds the lanes' gradients into the first lane's, and gives the norm of the result. */
  async sumGradients(): Promise<number> {
    const squares = new Float32Array(this.pieces.length);
    await inParallel(this.pieces, this.atOnce, ({ of, cut }, i) => {
      const terms = of.gradients.map(cut);
      const inputs = Object.fromEntries(terms.map((term, lane) => [`term${lane}`, term]));
      return this.sessions.sum.run(inputs, { sum: terms[0], square: tensor(squares.subarray(i, i + 1)) });
    });
    return Math.sqrt(squares.reduce((sum, square) => sum + square, 0));
  }

  /** Takes the step numbered `step`, from 1, along the summed gradients times `gradientScale`. */
  async update(step: number, rate: number, weightDecay: number, gradientScale: number): Promise<void> {
    const { sessions } = this;
    const common = { gradientScale, decay: 1 - rate * weightDecay };
    await inParallel(this.matrices, this.atOnce, ({ shape, ...of }) => {
      const [values, first, sum] = [of.values, of.firstMoment, of.gradients[0]].map((whole) => tensor(whole, shape));
      return sessions[shape[0] > shape[1] ? 'tall' : 'wide'].run(
        { values, first, sum, ...scalars({ ...common, stepSize: muonStepSize(shape, rate) }) },
        { newValues: values, newFirst: first },
      );
    });
    const factors = scalars({ ...common, ...adamwFactors(step, rate) });
    await inParallel(this.pieces, this.atOnce, async ({ of, cut }) => {
      if (!of.secondMoment) return;
      const [values, first, second, sum] = [of.values, of.firstMoment, of.secondMoment, of.gradients[0]].map(cut);
      await sessions.adamw.run(
        { values, first, second, sum, ...factors },
        { newValues: values, newFirst: first, newSecond: second },
      );
    });
  }

  close(): void {
    for (const session of Object.values(this.sessions)) session.close();
  }
}
