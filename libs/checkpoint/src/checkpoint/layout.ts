import type { T5Config } from './config.js';

export const embedding = 'shared.weight';
export const embeddingAliases = [embedding, 'encoder.embed_tokens.weight', 'decoder.embed_tokens.weight'];
export const outputLayer = 'lm_head.weight';

/** The name and shape of every tensor that a model of this configuration needs. The output layer is optional. */
export function tensorShapes(config: T5Config): Map<string, number[]> {
  const { dModel, dFf, heads } = config;
  const inner = heads * config.dKv;
  const shapes = new Map([[embedding, [config.vocabSize, dModel]]]);
  const stacks = [
    { stack: 'encoder', depth: config.encoderLayers, attentions: ['SelfAttention'] },
    { stack: 'decoder', depth: config.decoderLayers, attentions: ['SelfAttention', 'EncDecAttention'] },
  ];
  for (const { stack, depth, attentions } of stacks) {
    for (let block = 0; block < depth; block++) {
      const add = (layer: number, name: string, ...shape: number[]) =>
        shapes.set(`${stack}.block.${block}.layer.${layer}.${name}.weight`, shape);
      for (const [layer, attention] of attentions.entries()) {
        for (const projection of ['q', 'k', 'v']) add(layer, `${attention}.${projection}`, inner, dModel);
        add(layer, `${attention}.o`, dModel, inner);
        add(layer, 'layer_norm', dModel);
      }
      if (block === 0 || config.biasInEveryLayer) {
        add(0, 'SelfAttention.relative_attention_bias', config.buckets, heads);
      }
      const last = attentions.length;
      for (const input of config.gated ? ['wi_0', 'wi_1'] : ['wi']) add(last, `DenseReluDense.${input}`, dFf, dModel);
      add(last, 'DenseReluDense.wo', dModel, dFf);
      add(last, 'layer_norm', dModel);
    }
    shapes.set(`${stack}.final_layer_norm.weight`, [dModel]);
  }
  return shapes;
}

export function elementsOf(shape: number[]): number {
  return shape.reduce((product, length) => product * length, 1);
}
