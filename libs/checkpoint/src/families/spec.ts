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
  positions: RelativePositions;
  /** Whether the decoder's output is multiplied by dModel^-0.5 before the output layer. */
  scaleOutput: boolean;
  startToken: number;
  endToken: number;
}

/** A bias on attention scores. Unless `inEveryLayer`, a stack shares that of its first layer. */
export type RelativePositions = { type: 'relative'; buckets: number; maxDistance: number; inEveryLayer: boolean };

export type Stack = 'encoder' | 'decoder';
export type Sublayer = 'self' | 'cross' | 'feedForward';
/** A gated feed-forward layer multiplies its activated `in` by `linear`. */
export type Part = 'q' | 'k' | 'v' | 'o' | 'in' | 'linear' | 'out' | 'norm' | 'relativeBias';

/** A model's shape, and what its checkpoint calls each module. A tensor's name is a module's and `.weight`. */
export interface Architecture {
  spec: ModelSpec;
  /** Whether config.json promises an output layer apart from the embedding. */
  untied: boolean;
  layerModule(stack: Stack, layer: number, sublayer: Sublayer, part: Part): string;
  stackModule(stack: Stack, part: 'finalNorm'): string;
}
