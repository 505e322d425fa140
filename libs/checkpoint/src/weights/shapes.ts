import type { Architecture, Part, Sublayer } from '../families/spec.js';

export const embedding = 'shared.weight';
export const embeddingAliases = [embedding, 'encoder.embed_tokens.weight', 'decoder.embed_tokens.weight'];
export const outputLayer = 'lm_head.weight';

/** The name and shape of every tensor that a model needs, but for an output layer of its own. */
export function tensorShapes(architecture: Architecture): Map<string, number[]> {
  const { spec } = architecture;
  const { dModel, dFf, heads, positions } = spec;
  const inner = heads * spec.dKv;
  const shapes = new Map([[embedding, [spec.vocabSize, dModel]]]);
  for (const stack of ['encoder', 'decoder'] as const) {
    for (let layer = 0; layer < spec[`${stack}Layers`]; layer++) {
      const add = (sublayer: Sublayer, part: Part, ...shape: number[]) =>
        shapes.set(`${architecture.layerModule(stack, layer, sublayer, part)}.weight`, shape);
      for (const attention of stack === 'encoder' ? (['self'] as const) : (['self', 'cross'] as const)) {
        for (const part of ['q', 'k', 'v'] as const) add(attention, part, inner, dModel);
        add(attention, 'o', dModel, inner);
        add(attention, 'norm', dModel);
      }
      if (layer === 0 || positions.inEveryLayer) add('self', 'relativeBias', positions.buckets, heads);
      add('feedForward', 'in', dFf, dModel);
      if (spec.gated) add('feedForward', 'linear', dFf, dModel);
      add('feedForward', 'out', dModel, dFf);
      add('feedForward', 'norm', dModel);
    }
    shapes.set(`${architecture.stackModule(stack, 'finalNorm')}.weight`, [dModel]);
  }
  return shapes;
}

export function elementsOf(shape: number[]): number {
  return shape.reduce((product, length) => product * length, 1);
}
