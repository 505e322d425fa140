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

/** Much smaller, and the layers' outputs drown the tokens, after which the model learns to ignore its source. */
const embeddingScale = 0.5;
/** What a sublayer first adds to its input. */
const outputScale = 0.1;

const transposed = (values: Float32Array, [rows, columns]: number[]) =>
  values.map((_, at) => values[(at % rows) * columns + Math.floor(at / rows)]);

/** The tensors that do not start as they were seeded, each with the means to make it. */
function startingValues(seeded: Checkpoint): Map<string, () => Float32Array> {
  const { dKv, encoderLayers, decoderLayers, scaleOutput } = seeded.spec;
  const values = new Map<string, () => Float32Array>();
  const scale = (name: string, factor: number, from = name) =>
    values.set(name, () => seeded.read(from).map((value) => value * factor));
  scale(embedding, embeddingScale);
  scale(outputLayer, seeded.spec.dModel ** -0.5);
  scale(`${seeded.stackModule('decoder', 'finalNorm')}.weight`, scaleOutput ? 1 / embeddingScale : 1);
  for (const [stack, layers] of [
    ['encoder', encoderLayers],
    ['decoder', decoderLayers],
  ] as const)
    for (let layer = 0; layer < layers; layer++) {
      const nameOf = (sublayer: Sublayer, part: Part) => `${seeded.layerModule(stack, layer, sublayer, part)}.weight`;
      values.set(nameOf('self', 'relativeBias'), () => preferNear(stack, seeded.shape(nameOf('self', 'relativeBias'))));
      scale(nameOf('self', 'o'), outputScale);
      scale(nameOf('feedForward', 'out'), outputScale);
      // T5 leaves out attention's scale and starts with small queries, which AdamW's even steps would soon overwhelm.
      for (const attention of stack === 'encoder' ? (['self'] as const) : (['self', 'cross'] as const)) {
        scale(nameOf(attention, 'norm'), dKv ** -0.25);
        scale(nameOf(attention, 'q'), dKv ** 0.5);
      }
      if (stack === 'encoder') continue;
      // Cross-attention starts by looking for like tokens and passing them on (Trockman and Kolter, 2023).
      scale(nameOf('cross', 'k'), dKv ** 0.5, nameOf('cross', 'q'));
      values.set(nameOf('cross', 'o'), () =>
        transposed(seeded.read(nameOf('cross', 'v')), seeded.shape(nameOf('cross', 'v'))),
      );
    }
  return values;
}

/** A new model's first weights. From its usual ones, a small T5 takes thousands of steps to begin reading its source. */
export function blankCheckpoint(architecture: Architecture, seed: string): Checkpoint {
  const seeded = seededCheckpoint(architecture, seed);
  if (architecture.spec.positions.type !== 'relative') return seeded;
  const values = startingValues(seeded);
  return {
    ...seeded,
    read(name, [from, to] = [0, seeded.shape(name)[0]]) {
      const width = seeded.shape(name)[1] ?? 1;
      return (values.get(name)?.() ?? seeded.read(name)).subarray(from * width, to * width);
    },
  };
}
