// AdamW (Loshchilov and Hutter, 2019) as in PyTorch, in place, on pieces that stay in a core's cache.
import { encodeGraph, Graph, Session, tensor } from '#onnx';
import { arithmetic } from '../gradients/rules.js';
import { inParallel } from './in-parallel.js';

const [beta1, beta2, epsilon] = [0.9, 0.999, 1e-8];
const pieceSize = 1 << 16;

/** All that must be kept of a trained tensor for training to go on. */
export interface Parameter {
  shape: number[];
  values: Float32Array;
  /** The running means of its gradient, and of that gradient's square. */
  firstMoment: Float32Array;
  secondMoment: Float32Array;
}

/** A parameter, and its gradient as one term for each lane. */
export type ParameterWithGradients = Parameter & { gradients: Float32Array[] };

function sumGraph(lanes: number): Graph {
  const graph = new Graph();
  const terms = Array.from({ length: lanes }, (_, lane) => graph.input(`term${lane}`, 'float32', ['size']));
  const sum = graph.op('Sum', terms);
  graph.output('square', 'float32', graph.op('ReduceSumSquare', [sum]));
  graph.output('sum', 'float32', sum);
  return graph;
}

const factorNames = ['gradientScale', 'stepSize', 'correction', 'decay'] as const;

function updateGraph(): Graph {
  const graph = new Graph();
  const { add, sub, mul, div } = arithmetic(graph);
  const [values, first, second, sum] = ['values', 'first', 'second', 'sum'].map((name) =>
    graph.input(name, 'float32', ['size']),
  );
  const [gradientScale, stepSize, correction, decay] = factorNames.map((name) => graph.input(name, 'float32', []));
  const gradient = mul(sum, gradientScale);
  const newFirst = add(mul(first, beta1), mul(gradient, 1 - beta1));
  const newSecond = add(mul(second, beta2), mul(gradient, gradient, 1 - beta2));
  const change = div(mul(newFirst, stepSize), add(mul(graph.op('Sqrt', [newSecond]), correction), epsilon));
  graph.output('newValues', 'float32', sub(mul(values, decay), change));
  graph.output('newFirst', 'float32', newFirst);
  graph.output('newSecond', 'float32', newSecond);
  return graph;
}

export class AdamW {
  private readonly pieces: { of: ParameterWithGradients; cut: (whole: Float32Array) => Float32Array }[];

  private constructor(
    parameters: ParameterWithGradients[],
    private readonly sessions: { sum: Session; update: Session },
    private readonly atOnce: number,
  ) {
    this.pieces = parameters.flatMap((of) =>
      Array.from({ length: Math.ceil(of.values.length / pieceSize) }, (_, i) => ({
        of,
        cut: (whole: Float32Array) => whole.subarray(i * pieceSize, (i + 1) * pieceSize),
      })),
    );
  }

  static async open(parameters: ParameterWithGradients[], atOnce: number): Promise<AdamW> {
    const sum = await Session.open(encodeGraph(sumGraph(parameters[0].gradients.length)));
    return new AdamW(parameters, { sum, update: await Session.open(encodeGraph(updateGraph())) }, atOnce);
  }

  /** Adds the lanes' gradients into the first lane's, and gives the norm of the result. */
  async sumGradients(): Promise<number> {
    const squares = new Float32Array(this.pieces.length);
    await inParallel(this.pieces, this.atOnce, ({ of, cut }, i) => {
      const terms = of.gradients.map((gradient) => tensor(cut(gradient)));
      const inputs = Object.fromEntries(terms.map((term, lane) => [`term${lane}`, term]));
      return this.sessions.sum.run(inputs, { sum: terms[0], square: tensor(squares.subarray(i, i + 1)) });
    });
    return Math.sqrt(squares.reduce((sum, square) => sum + square, 0));
  }

  /** Takes the step numbered `step`, from 1, along the summed gradients times `gradientScale`. */
  async update(step: number, rate: number, weightDecay: number, gradientScale: number): Promise<void> {
    const numbers = {
      gradientScale,
      stepSize: rate / (1 - beta1 ** step),
      correction: (1 - beta2 ** step) ** -0.5,
      decay: 1 - rate * weightDecay,
    };
    const factors = Object.fromEntries(factorNames.map((name) => [name, tensor(Float32Array.of(numbers[name]), [])]));
    await inParallel(this.pieces, this.atOnce, ({ of, cut }) => {
      const [values, first, second, sum] = [of.values, of.firstMoment, of.secondMoment, of.gradients[0]].map((whole) =>
        tensor(cut(whole)),
      );
      return this.sessions.update.run(
        { values, first, second, sum, ...factors },
        { newValues: values, newFirst: first, newSecond: second },
      );
    });
  }

  close(): void {
    for (const session of Object.values(this.sessions)) session.close();
  }
}
