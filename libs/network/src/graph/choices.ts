import { Graph, type Value } from '#onnx';

// These graphs turn a step's logits into a few tokens, so that a vocabulary of scores never leaves the device. They read
// distributions: some tiles of a row, end to end, after one search's logits processors and temperature. The tokens that
// they give are places in those tiles.

export interface ChoiceOptions {
  tileSize: number;
  tileCount: number;
  blockSize: number;
  /** Whether distributions name tokens to penalise. */
  penalised: boolean;
  /** Whether distributions bring a temperature. */
  tempered: boolean;
}

/** A distribution is cut into blocks of about the vocabulary's square root: a choice picks blocks first, then looks inside them. */
export const blockSizeOf = (vocabSize: number): number => 2 ** Math.floor(Math.log2(vocabSize) / 2);

/**
 * Gives each distribution's `k` best `tokens` [distributions, k] with their `scores` and the model's own `chosenLogits`.
 * `topBlocks` is the lesser of k and the number of blocks. Tempered scores are normalised.
 */
export function buildRanking(options: ChoiceOptions): Graph {
  const graph = new Graph();
  const distributions = new Distributions(graph, options);
  const blocks = distributions.inBlocks(
    options.tempered ? graph.op('LogSoftmax', [distributions.scores]) : distributions.scores,
    -Infinity,
  );
  const topK = (x: Value, k: string) => {
    const [values, indices] = graph.multi(2, 'TopK', [x, graph.input(k, 'int64', [1])]);
    return [values, graph.cast(indices, 'int64', 'int32')];
  };
  const [, best] = topK(graph.reduce('Max', blocks, false), 'topBlocks');
  const distribution = graph.input('distribution', 'int32', ['distributions', 1]);
  const [scores, within] = topK(graph.reshape(distributions.pick(blocks, distribution, best), [0, -1]), 'k');
  const blockSize = graph.literal('int32', options.blockSize);
  const rank = graph.op('Div', [within, blockSize]);
  const block = graph.op('GatherElements', [best, rank], { axis: 1 });
  const tokens = graph.op('Add', [within, graph.op('Mul', [graph.op('Sub', [block, rank]), blockSize])]);
  distributions.answer(tokens, distribution);
  graph.output('scores', 'float32', scores);
  return graph;
}

/** Draws one of `tokens` [draws, 1] from each named `distribution`, by inverting two cumulative sums at two `uniforms`. */
export function buildDrawing(options: ChoiceOptions): Graph {
  const graph = new Graph();
  const distributions = new Distributions(graph, options);
  const distribution = graph.input('distribution', 'int32', ['draws', 1]);
  const uniforms = graph.input('uniforms', 'float32', ['draws', 2]);
  const invert = (weights: Value, i: number) => {
    const sums = graph.op('CumSum', [weights, graph.literal('int32', 1)]);
    const target = graph.op('Mul', [graph.slice(sums, 1, -1, 2 ** 30), graph.slice(uniforms, 1, i, i + 1)]);
    return graph.count(graph.op('LessOrEqual', [sums, target]));
  };
  const blocks = distributions.inBlocks(graph.op('Softmax', [distributions.scores]), 0);
  const block = invert(graph.op('Gather', [graph.reduce('Sum', blocks, false), graph.reshape(distribution, [-1])]), 0);
  const within = invert(graph.reshape(distributions.pick(blocks, distribution, block), [0, -1]), 1);
  const first = graph.op('Mul', [block, graph.literal('int32', options.blockSize)]);
  distributions.answer(graph.op('Add', [first, within]), distribution);
  return graph;
}

/** Gives the `chosenLogits` at some `places`, each a line of the `logits` and a column. */
export function buildLookup(): Graph {
  const graph = new Graph();
  const logits = graph.input('logits', 'float32', ['lines', 'tileSize']);
  graph.output('chosenLogits', 'float32', graph.op('GatherND', [logits, graph.input('places', 'int64', ['n', 2])]));
  return graph;
}

class Distributions {
  readonly scores: Value;
  private readonly logits: Value;
  private readonly width: number;
  private readonly blocks: number;

  /** `line` says which of the `logits`, one tile of one row to a line, make up each distribution. */
  constructor(
    private readonly graph: Graph,
    private readonly options: ChoiceOptions,
  ) {
    this.width = options.tileSize * options.tileCount;
    this.blocks = Math.ceil(this.width / options.blockSize);
    const lines = graph.input('logits', 'float32', ['lines', options.tileSize]);
    this.logits = graph.reshape(graph.op('Gather', [lines, graph.input('line', 'int32', ['n'])]), [-1, this.width]);
    const scores = options.penalised ? this.penalise(this.logits) : this.logits;
    this.scores = options.tempered
      ? graph.op('Mul', [scores, graph.input('inverseTemperature', 'float32', ['distributions', 1])])
      : scores;
  }

  /** [distributions, width] to [distributions, blocks, block size]. */
  inBlocks(x: Value, filler: number): Value {
    const { graph, blocks } = this;
    const { blockSize } = this.options;
    return graph.reshape(graph.pad(x, blocks * blockSize - this.width, filler), [-1, blocks, blockSize]);
  }

  /** The blocks numbered `block` [n, m] of the distributions numbered `distribution` [n, 1]. */
  pick(blocks: Value, distribution: Value, block: Value): Value {
    const { graph, options } = this;
    const index = this.flatIndex(distribution, this.blocks, block);
    return graph.op('Gather', [graph.reshape(blocks, [-1, options.blockSize]), index]);
  }

  answer(chosen: Value, distribution: Value): void {
    const { graph, width } = this;
    // A row of NaN, which its source is failed for, must not index outside the distribution.
    const tokens = graph.op('Min', [chosen, graph.literal('int32', width - 1)]);
    const index = this.flatIndex(distribution, width, tokens);
    graph.output('chosenLogits', 'float32', graph.op('Gather', [graph.reshape(this.logits, [-1]), index]));
    graph.output('tokens', 'int32', tokens);
  }

  private flatIndex(outer: Value, stride: number, inner: Value): Value {
    return this.graph.op('Add', [this.graph.op('Mul', [outer, this.graph.literal('int32', stride)]), inner]);
  }

  /**
   * Lowers the tokens in `penalised`: a negative score is multiplied by its entry in `penalties`, and a positive one
   * divided. `shift` is 0 to penalise logits, and minus the row's log-sum-exp to penalise log-probabilities.
   */
  private penalise(rows: Value): Value {
    const { graph } = this;
    const tokens = graph.input('penalised', 'int32', ['distributions', 'tokens']);
    const penalties = graph.input('penalties', 'float32', ['distributions', 'tokens']);
    const shift = graph.input('shift', 'float32', ['distributions', 1]);
    const bans = graph.input('bans', 'float32', ['distributions', 'tokens']);
    const before = graph.op('Add', [graph.op('GatherElements', [rows, tokens], { axis: 1 }), shift]);
    const negative = graph.op('Less', [before, graph.literal('float32', 0)]);
    const after = graph.op('Where', [negative, ...['Mul', 'Div'].map((op) => graph.op(op, [before, penalties]))]);
    const edited = graph.op('Add', [graph.op('Sub', [after, shift]), bans]);
    return graph.op('ScatterElements', [rows, tokens, edited], { axis: 1 });
  }
}
