// One part of a step as one graph: the model's layers over whole sources and targets, the loss, and the backward pass.
import type { Checkpoint, ModelSpec } from '#checkpoint';
import { type Attend, Grid, gridInputs, maskedScore, Transformer, type Weights } from '#network';
import { column, tensor, type Tensor, type Value } from '#onnx';
import type { Tape } from '../gradients/tape.js';
import type { Example } from '../step/parts.js';
import { attention, type Side } from './attention.js';
import type { Dropout } from './dropout.js';
import { differentiateLoss } from './loss.js';

export function buildStep(
  tape: Tape,
  checkpoint: Checkpoint,
  weights: Weights,
  dropout: Dropout,
  smoothing: number,
): void {
  const model = new Transformer(tape, checkpoint, weights);
  const sideOf = (name: 'source' | 'target') => {
    const steps = tape.input(`${name}.steps`, 'int32', [`${name}.width`]);
    return {
      tokens: tape.input(`${name}.tokens`, 'int32', [`${name}.rows`]),
      grid: new Grid(model, `${name}.`),
      filled: tape.input(`${name}.filled`, 'float32', ['sources', 1, `${name}.width`, 1]),
      offsets: tape.op('Sub', [steps, tape.reshape(steps, [-1, 1])]),
    };
  };
  const [source, target] = [sideOf('source'), sideOf('target')];
  const self = (stack: 'encoder' | 'decoder', side: Side & { offsets: Value }, mask: Value): Attend => {
    const bias = model.relativeBias(stack, side.offsets);
    return (project, layer) =>
      attention(tape, model, dropout, side, side, {
        queries: project('q'),
        keys: project('k'),
        values: project('v'),
        bias: bias(layer),
        mask,
      });
  };

  const encoded = model.stack(
    'encoder',
    source.tokens,
    { self: self('encoder', source, source.grid.mask) },
    source.grid.columns,
  );
  const remembered = model.crossKeysAndValues(encoded);
  const cross: Attend = (project, layer) => {
    const [keys, values] = remembered[layer];
    return attention(tape, model, dropout, target, source, {
      queries: project('q'),
      keys,
      values,
      mask: source.grid.mask,
    });
  };
  // A target's padding lies after its tokens, so looking only back hides that too.
  const isAhead = tape.op('Greater', [target.offsets, tape.literal('int32', 0)]);
  const causal = tape.op('Where', [isAhead, tape.literal('float32', maskedScore), tape.literal('float32', 0)]);
  const decoded = model.stack(
    'decoder',
    target.tokens,
    { self: self('decoder', target, causal), cross },
    target.grid.columns,
  );
  const { vocabSize } = checkpoint.spec;
  differentiateLoss(tape, model.outputLayer(decoded)(0, vocabSize), vocabSize, smoothing);
}

function sideInputs(name: string, sequences: number[][]) {
  const lengths = sequences.map(({ length }) => length);
  const width = lengths.reduce((most, length) => Math.max(most, length));
  let row = 0;
  const lines = sequences.map((tokens) => tokens.map(() => row++));
  const filled = new Float32Array(sequences.length * width);
  lengths.forEach((length, line) => filled.fill(1, line * width, line * width + length));
  const inputs = {
    ...gridInputs(lines, width, lengths, width),
    tokens: tensor(Int32Array.from(sequences.flat())),
    steps: tensor(Int32Array.from({ length: width }, (_, i) => i)),
    filled: tensor(filled, [sequences.length, 1, width, 1]),
  };
  return { width, inputs: Object.fromEntries(Object.entries(inputs).map(([key, input]) => [`${name}.${key}`, input])) };
}

/** The graph's inputs for some examples, and the most values that a tensor with dropout has. */
export function stepInputs(examples: Example[], spec: ModelSpec): { inputs: Record<string, Tensor>; largest: number } {
  const labels = examples.map(({ target }) => Array.from(target));
  const source = sideInputs(
    'source',
    examples.map((example) => Array.from(example.source)),
  );
  const target = sideInputs(
    'target',
    labels.map((tokens) => [spec.startToken, ...tokens.slice(0, -1)]),
  );
  const width = Math.max(source.width, target.width);
  return {
    inputs: { ...source.inputs, ...target.inputs, labels: column(Int32Array.from(labels.flat())) },
    largest: examples.length * width * Math.max(spec.heads * width, spec.dFf, spec.dModel),
  };
}
