import { seededValues, type ModelSpec } from '#checkpoint';

// Random weights write unprintable bytes for ever. So three dimensions of the decoder's residual stream get a job:
/** Never changes, and so acts as an output bias: for printable bytes, and most of all for the end token. */
const constant = 0;
/** Is set only in the start token's embedding. */
const start = 1;
/** The mean of `start` over the tokens so far. It holds the end token back, and fades as 1 / length. */
const clock = 2;
const reserved = 3;

/** Changes seeded weights so that outputs are short and printable, and depend on the source. */
export function makeTalkative(name: string, values: Float32Array, spec: ModelSpec): void {
  const { dModel, dKv, heads } = spec;
  const inner = heads * dKv;
  const times = (factor: number) => values.set(values.map((value) => value * factor));

  // Sharp attention and unequal norms, so that a fault in any of them shows in the logits.
  if (name.endsWith('.q.weight')) times(name.includes('EncDec') ? 4 : 2.5);
  if (name.endsWith('EncDecAttention.o.weight')) times(2);
  if (name.includes('relative_attention_bias')) times(Math.sqrt(dModel));
  if (name.includes('layer_norm')) {
    values.set(seededValues(name, dModel, 0.15).map((value) => 1 + value));
    // What all tokens have in common would drown what tells them apart.
    values[constant] = 0.1;
  }

  if (name === 'shared.weight' || name === 'lm_head.weight') shapeEmbedding(values, dModel);
  if (name === 'decoder.final_layer_norm.weight') shapeOutput(values, spec);
  if (/^decoder.*\.w?o\.weight$/.test(name)) values.fill(0, 0, (reserved * values.length) / dModel);

  // The decoder's first head attends evenly, and copies `start` to `clock`.
  const part = name.replace('decoder.block.0.layer.0.SelfAttention.', '');
  if (part === 'q.weight') values.fill(0, 0, dKv * dModel);
  if (part === 'relative_attention_bias.weight') values.set(values.map((value, i) => (i % heads === 0 ? 0 : value)));
  if (part === 'v.weight') values.fill(0, 0, dModel)[start] = 1;
  if (part === 'o.weight') values[clock * inner] = 1;
}

function shapeEmbedding(values: Float32Array, dModel: number): void {
  for (let token = 0; token < values.length / dModel; token++) {
    const printable = token >= 3 + 32 && token < 3 + 127;
    values.set([printable ? 3 : -3, 0, 0], token * dModel);
  }
  values.fill(0, 0, 2 * dModel);
  values[constant] = 3;
  values[start] = 1;
  values[dModel + constant] = 10;
  values[dModel + clock] = -12;
}

function shapeOutput(values: Float32Array, { dModel, scaleOutput }: ModelSpec): void {
  const gain = scaleOutput ? Math.sqrt(dModel) : 1;
  // With signs that alternate, a tied model does not just repeat its last token.
  values.set(values.map((value, i) => (value * (i % 2 === 0 ? 3 : -3) * gain) / Math.sqrt(dModel)));
  values.set([2 * gain, 0, 16 * gain]);
}
