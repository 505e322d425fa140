import { Graph, type Value } from '#onnx';

// These graphs turn a step's logits into a few tokens, so that a vocabulary of scores never leaves the device. They read
// *views*: some tiles of a row, end to end, under one search's penalties and temperature. A token is a place in its view.

export interface ChoiceOptions {
  tileSize: number;
  tilesInView: number;
  blockSize: number;
  /** Whether views name tokens to penalise. */
  penalised: boolean;
  /** Whether views bring a temperature. */
  tempered: boolean;
}

/** A view is cut into blocks of about the vocabulary's square root: a choice picks blocks first, then looks inside them. */
export const blockSizeOf = (vocabSize: number): number => 2 ** Math.floor(Math.log2(vocabSize) / 2);

/**
 * Gives each view's `k` best `tokens` [views, k] with their `scores` and the model's own `chosenLogits`.
 * `topBlocks` is the lesser of k and the number of blocks. Tempered scores are normalised.
 */
export function buildRanking(options: ChoiceOptions): Graph {
  const graph = new Graph();
  const views = new Views(graph, options);
  const blocks = views.inBlocks(options.tempered ? graph.op('LogSoftmax', [views.scores]) : views.scores, -Infinity);
  const topK = (x: Value, k: string) => {
    const [values, indices] = graph.multi(2, 'TopK', [x, graph.input(k, 'int64', [1])]);
    return [values, graph.cast(indices, 'int64', 'int32')];
  };
  const [, best] = topK(graph.reduce('Max', blocks, false), 'topBlocks');
  const view = graph.input('view', 'int32', ['views', 1]);
  const [scores, within] = topK(graph.reshape(views.pick(blocks, view, best), [0, -1]), 'k');
  const blockSize = graph.literal('int32', options.blockSize);
  const rank = graph.op('Div', [within, blockSize]);
  const block = graph.op('GatherElements', [best, rank], { axis: 1 });
  const tokens = graph.op('Add', [within, graph.op('Mul', [graph.op('Sub', [block, rank]), blockSize])]);
  views.answer(tokens, view);
  graph.output('scores', 'float32', scores);
  return graph;
}

/** Draws one of `tokens` [draws, 1] from each named `view`, by inverting two cumulative sums at two `uniforms`. */
export function buildDrawing(options: ChoiceOptions): Graph {
  const graph = new Graph();
  const views = new Views(graph, options);
  const view = graph.input('view', 'int32', ['draws', 1]);
  const uniforms = graph.input('uniforms', 'float32', ['draws', 2]);
  const invert = (weights: Value, i: number) => {
    const sums = graph.op('CumSum', [weights, graph.literal('int32', 1)]);
    const target = graph.op('Mul', [graph.slice(sums, 1, -1, 2 ** 30), graph.slice(uniforms, 1, i, i + 1)]);
    return graph.count(graph.op('LessOrEqual', [sums, target]));
  };
  const blocks = views.inBlocks(graph.op('Softmax', [views.scores]), 0);
  const block = invert(graph.op('Gather', [graph.reduce('Sum', blocks, false), graph.reshape(view, [-1])]), 0);
  const within = invert(graph.reshape(views.pick(blocks, view, block), [0, -1]), 1);
  const first = graph.op('Mul', [block, graph.literal('int32', options.blockSize)]);
  views.answer(graph.op('Add', [first, within]), view);
  return graph;
}

class Views {
  readonly scores: Value;
  private readonly logits: Value;
  private readonly width: number;
  private readonly blocks: number;

  /** `line` says which of the `logits`, one tile of one row to a line, make up each view. */
  constructor(
    private readonly graph: Graph,
    private readonly options: ChoiceOptions,
  ) {
    this.width = options.tileSize * options.tilesInView;
    this.blocks = Math.ceil(this.width / options.blockSize);
    const lines = graph.input('logits', 'float32', ['lines', options.tileSize]);
    this.logits = graph.reshape(graph.op('Gather', [lines, graph.input('line', 'int32', ['n'])]), [-1, this.width]);
    const scores = options.penalised ? this.penalise(this.logits) : this.logits;
    this.scores = options.tempered
      ? graph.op('Mul', [scores, graph.input('coldness', 'float32', ['views', 1])])
      : scores;
  }

  /** [views, width] to [views, blocks, block size]. */
  inBlocks(x: Value, filler: number): Value {
    const { graph, blocks } = this;
    const { blockSize } = this.options;
    return graph.reshape(graph.pad(x, blocks * blockSize - this.width, filler), [-1, blocks, blockSize]);
  }

  /** The blocks numbered `block` [n, m] of the views numbered `view` [n, 1]. */
  pick(blocks: Value, view: Value, block: Value): Value {
    const { graph, options } = this;
    return graph.op('Gather', [
      graph.reshape(blocks, [-1, options.blockSize]),
      this.flatIndex(view, this.blocks, block),
    ]);
  }

  answer(chosen: Value, view: Value): void {
    const { graph, width } = this;
    // A row of NaN, which its source is failed for, must not index outside the view.
    const tokens = graph.op('Min', [chosen, graph.literal('int32', width - 1)]);
    const index = this.flatIndex(view, width, tokens);
    graph.output('chosenLogits', 'float32', graph.op('Gather', [graph.reshape(this.logits, [-1]), index]));
    graph.output('tokens', 'int32', tokens);
  }

  private flatIndex(outer: Value, stride: number, inner: Value): Value {
    return this.graph.op('Add', [this.graph.op('Mul', [outer, this.graph.literal('int32', stride)]), inner]);
  }

  /**
   * Lowers the tokens in `penalised`: a negative score is multiplied by its entry in `penalties`, and a positive one
   * divided. `shift` is 0 to penalise logits, and minus the row's normaliser to penalise log-probabilities.
   */
  private penalise(rows: Value): Value {
    const { graph } = this;
    const tokens = graph.input('penalised', 'int32', ['views', 'tokens']);
    const penalties = graph.input('penalties', 'float32', ['views', 'tokens']);
    const shift = graph.input('shift', 'float32', ['views', 1]);
    const bans = graph.input('bans', 'float32', ['views', 'tokens']);
    const before = graph.op('Add', [graph.op('GatherElements', [rows, tokens], { axis: 1 }), shift]);
    const negative = graph.op('Less', [before, graph.literal('float32', 0)]);
    const after = graph.op('Where', [
      negative,
      graph.op('Mul', [before, penalties]),
      graph.op('Div', [before, penalties]),
    ]);
    return graph.op('ScatterElements', [rows, tokens, graph.op('Add', [graph.op('Sub', [after, shift]), bans])], {
      axis: 1,
    });
  }
}
