import type { Architecture, Part, Sublayer } from '../families/spec.js';

export const embedding = 'shared.weight';
export const embeddingAliases = [embedding, 'encoder.embed_tokens.weight', 'decoder.embed_tokens.weight'];
export const outputLayer = 'lm_head.weight';
/** [1, vocabulary], in some checkpoints. */
export const outputBias = 'final_logits_bias';

/** The name and shape of every tensor that a model needs, but for an output layer of its own. */
export function tensorShapes(architecture: Architecture): Map<string, number[]> {
  const { spec } = architecture;
  const { dModel, dFf, heads, positions, norms } = spec;
  const inner = heads * spec.dKv;
  const shapes = new Map([[embedding, [spec.vocabSize, dModel]]]);
  const addModule = (module: string, shape: number[]) => {
    shapes.set(`${module}.weight`, shape);
    if (shape.length === 1 ? norms.type === 'layer' : spec.biases) shapes.set(`${module}.bias`, [shape[0]]);
  };
  for (const stack of ['encoder', 'decoder'] as const) {
    for (let layer = 0; layer < spec[`${stack}Layers`]; layer++) {
      const add = (sublayer: Sublayer, part: Part, ...shape: number[]) =>
        addModule(architecture.layerModule(stack, layer, sublayer, part), shape);
      for (const attention of stack === 'encoder' ? (['self'] as const) : (['self', 'cross'] as const)) {
        for (const part of ['q', 'k', 'v'] as const) add(attention, part, inner, dModel);
        add(attention, 'o', dModel, inner);
        add(attention, 'norm', dModel);
      }
      if (positions.type === 'relative' && (layer === 0 || positions.inEveryLayer))
        add('self', 'relativeBias', positions.buckets, heads);
      add('feedForward', 'in', dFf, dModel);
      if (spec.gated) add('feedForward', 'linear', dFf, dModel);
      add('feedForward', 'out', dModel, dFf);
      add('feedForward', 'norm', dModel);
    }
    if (norms.last) addModule(architecture.stackModule(stack, 'finalNorm'), [dModel]);
    if (norms.embedding) addModule(architecture.stackModule(stack, 'embeddingNorm'), [dModel]);
    if (positions.type === 'absolute' && !positions.periods)
      shapes.set(`${architecture.stackModule(stack, 'positions')}.weight`, [positions.first + positions.count, dModel]);
  }
  return shapes;
}

export function elementsOf(shape: number[]): number {
  return shape.reduce((product, length) => product * length, 1);
}

/** Transformers 5 calls every T5 tied, but one that does not scale its output is not. */
export const hasOwnOutputLayer = ({ untied, spec }: Architecture): boolean =>
  untied || (spec.positions.type === 'relative' && !spec.scaleOutput);

export function parametersOf(architecture: Architecture): number {
  const { vocabSize, dModel } = architecture.spec;
  const outputLayer = hasOwnOutputLayer(architecture) ? vocabSize * dModel : 0;
  return [...tensorShapes(architecture).values()].reduce((sum, shape) => sum + elementsOf(shape), outputLayer);
}
