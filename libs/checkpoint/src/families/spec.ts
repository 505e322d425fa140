/** What the layers and the engine need to know of a model, whatever its family. It is plain data. */
export interface ModelSpec {
  vocabSize: number;
  dModel: number;
  dKv: number;
  dFf: number;
  heads: number;
  encoderLayers: number;
  decoderLayers: number;
  epsilon: number;
  activation: 'relu' | 'gelu-tanh' | 'gelu' | 'silu';
  gated: boolean;
  /** Whether norms come `before` their sublayers or after the sums, and whether there is one on the embedding and last. */
  norms: { type: 'rms' | 'layer'; before: boolean; embedding: boolean; last: boolean };
  /** Whether dense layers have biases. */
  biases: boolean;
  embeddingScale: number;
  attentionScale: number;
  positions: RelativePositions | AbsolutePositions;
  /** Whether the decoder's output is multiplied by dModel^-0.5 before the output layer. */
  scaleOutput: boolean;
  startToken: number;
  endToken: number;
  padToken: number;
  /** What follows the start token, unless a target language does. */
  forcedTokens: number[];
  /** The last token of each is banned after the others. */
  bannedSequences: number[][];
}

/** A bias on attention scores. Unless `inEveryLayer`, a stack shares that of its first layer. */
export type RelativePositions = { type: 'relative'; buckets: number; maxDistance: number; inEveryLayer: boolean };

/**
 * A table with `count` rows from row `first`, added to the embeddings. It is learnt unless it has `periods`: then it is
 * sines followed by cosines, whose frequency falls by a factor of 10,000 over so many columns.
 */
export type AbsolutePositions = { type: 'absolute'; count: number; first: number; periods?: number };

export type Stack = 'encoder' | 'decoder';
export type Sublayer = 'self' | 'cross' | 'feedForward';
/** A gated feed-forward layer multiplies its activated `in` by `linear`. */
export type Part = 'q' | 'k' | 'v' | 'o' | 'in' | 'linear' | 'out' | 'norm' | 'relativeBias';

/** A model's shape, and what its checkpoint calls each module. A tensor's name is a module's and `.weight` or `.bias`. */
export interface Architecture {
  spec: ModelSpec;
  /** Whether config.json promises an output layer apart from the embedding. */
  untied: boolean;
  /** Whether the family's models are told their task in a prompt. */
  needsPrompt: boolean;
  /** What Transformers puts before the names of the stacks' tensors when it saves them. */
  savedPrefix: string;
  layerModule(stack: Stack, layer: number, sublayer: Sublayer, part: Part): string;
  stackModule(stack: Stack, part: 'finalNorm' | 'embeddingNorm' | 'positions'): string;
}
