import {
  type Architecture,
  type Checkpoint,
  embedding,
  outputLayer,
  type Part,
  seededCheckpoint,
  type Stack,
  type Sublayer,
} from '#checkpoint';

/**
 * A relative-position table, [buckets, heads], in which heads prefer near tokens, each less than the one before, as in
 * ALiBi (Press et al., 2022). In the encoder they come in pairs, of which one looks back and one ahead.
 */
function preferNear(stack: Stack, [buckets, heads]: number[]): Float32Array {
  const sides = stack === 'encoder' ? 2 : 1;
  const inSide = buckets / sides;
  return Float32Array.from({ length: buckets * heads }, (_, at) => {
    const [bucket, head] = [Math.floor(at / heads), at % heads];
    const slope = 2 ** (1 - (6 * (head - (head % sides))) / heads);
    const isOwnSide = Math.floor(bucket / inSide) === head % sides;
    const distance = bucket % inSide;
    return -slope * (isOwnSide && distance > 0 ? distance - 1 : distance + 1);
  });
}

/**
 * T5's usual scales suit Adafactor, whose steps grow with a weight's size. AdamW's do not, so its embedding would learn
 * too slowly and its queries too fast. These factors even that out, and leave the first logits and attention as they were.
 */
function evenScales(architecture: Architecture): Map<string, number> {
  const { dModel, dKv, encoderLayers, decoderLayers } = architecture.spec;
  const small = dModel ** -0.5;
  const factors = new Map([
    [embedding, small],
    [outputLayer, small],
    [`${architecture.stackModule('decoder', 'finalNorm')}.weight`, architecture.spec.scaleOutput ? 1 / small : 1],
  ]);
  for (const [stack, layers] of [
    ['encoder', encoderLayers],
    ['decoder', decoderLayers],
  ] as const)
    for (let layer = 0; layer < layers; layer++) {
      const scale = (sublayer: Sublayer, part: Part, factor: number) =>
        factors.set(`${architecture.layerModule(stack, layer, sublayer, part)}.weight`, factor);
      scale('feedForward', 'out', small);
      for (const attention of stack === 'encoder' ? (['self'] as const) : (['self', 'cross'] as const)) {
        scale(attention, 'norm', dKv ** -0.25);
        scale(attention, 'q', dKv ** 0.5);
        scale(attention, 'o', small);
      }
    }
  return factors;
}

/** A new model's first weights. With random position biases, thousands of steps would go to learning what is near. */
export function blankCheckpoint(architecture: Architecture, seed: string): Checkpoint {
  const seeded = seededCheckpoint(architecture, seed);
  if (architecture.spec.positions.type !== 'relative') return seeded;
  const factors = evenScales(architecture);
  return {
    ...seeded,
    read(name, rows) {
      const stack = (['encoder', 'decoder'] as const).find(
        (one) => name === `${architecture.layerModule(one, 0, 'self', 'relativeBias')}.weight`,
      );
      const factor = factors.get(name) ?? 1;
      return stack ? preferNear(stack, seeded.shape(name)) : seeded.read(name, rows).map((value) => value * factor);
    },
  };
}
