import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Checkpoint, type LazyTensor, outputBias, parametersOf, tensorShapes } from '#checkpoint';
import { WeightFile } from '#network';
import { column, encodeGraph, type Provider, Session, tensor, type Tensor } from '#onnx';
import { gradientNames, Tape } from './gradients/tape.js';
import { Dropout } from './network/dropout.js';
import { FrozenInt8 } from './network/frozen-int8.js';
import { Lora, type LoraOptions } from './network/lora.js';
import { buildStep, stepInputs } from './network/step-graph.js';
import { TrainingWeights } from './network/weights.js';
import { inParallel } from './step/in-parallel.js';
import { Optimiser, type Parameter } from './step/optimiser.js';
import { type Example, partBytesFor, partsOf } from './step/parts.js';
import { lanesFor, mostThreadsInOperator } from './step/threads.js';

export interface TrainerOptions {
  dropout: number;
  labelSmoothing: number;
  /** Muon is for the layers' own matrices, and leaves all else to AdamW. */
  optimiser?: 'adamw' | 'muon';
  weightDecay: number;
  /** The largest norm of a step's gradient, or 0 for any. */
  clip: number;
  lora?: LoraOptions;
  /** The precision of the matrices that LoRA leaves as they are. Default: int8 on a CPU. */
  frozen?: 'int8' | 'float32';
  seed: unknown;
  threads: number;
  provider?: Provider;
  /** A folder for the graph's files. */
  scratch: string;
}

interface Watch {
  signal?: AbortSignal;
  onProgress?: () => void;
}

/** Trains one checkpoint, in full or through a LoRA adapter. The weights depend on the steps alone, not on the threads. */
export class Trainer {
  /** The tensors that are trained, by name. */
  readonly parameters = new Map<string, Parameter>();
  private readonly tape = new Tape();
  private readonly dropout: Dropout;
  private readonly lora?: Lora;
  private readonly weights: TrainingWeights;
  private readonly lanes: number;
  private readonly partBytes: number;
  /** What a lane's first part adds its gradients to. It is never written, so it takes no memory and is quick to read. */
  private readonly zeros: Float32Array;
  private session?: Session;
  private optimiser?: Optimiser;

  private constructor(
    private readonly checkpoint: Checkpoint,
    private readonly options: TrainerOptions,
    file: WeightFile,
  ) {
    const { tape } = this;
    this.dropout = new Dropout(tape, options.dropout);
    this.lora = options.lora && new Lora(checkpoint, options.lora, options.seed);
    const isInt8 = this.lora && (options.frozen ?? (options.provider ? 'float32' : 'int8')) === 'int8';
    this.weights = new TrainingWeights(
      tape,
      checkpoint,
      this.dropout,
      this.lora,
      isInt8 ? new FrozenInt8(tape, checkpoint, file) : undefined,
    );
    buildStep(tape, checkpoint, this.weights, this.dropout, options.labelSmoothing);
    // A GPU does best with what suits the largest models: one lane, and large parts.
    const size = options.provider ? Infinity : parametersOf(checkpoint);
    this.lanes = lanesFor(size);
    this.partBytes = partBytesFor(size);
    const factors = new Map(Array.from(this.lora?.factors() ?? [], ({ name, values }) => [name, values]));
    for (const [name, shape] of tape.parameters) {
      const values = factors.get(name)?.() ?? checkpoint.read(name);
      const zeros = () => new Float32Array(values.length);
      this.parameters.set(name, {
        shape,
        values,
        firstMoment: zeros(),
        secondMoment: options.optimiser === 'muon' && this.weights.layerMatrices.has(name) ? undefined : zeros(),
        gradients: Array.from({ length: this.lanes }, zeros),
      });
    }
    this.zeros = new Float32Array(Math.max(...Array.from(this.parameters.values(), ({ values }) => values.length)));
  }

  /** The trainer closes the checkpoint. */
  static async open(checkpoint: Checkpoint, options: TrainerOptions): Promise<Trainer> {
    const { threads, provider, scratch } = options;
    const file = new WeightFile(scratch);
    let trainer: Trainer | undefined;
    try {
      trainer = new Trainer(checkpoint, options, file);
      const path = join(scratch, 'step.onnx');
      await writeFile(path, encodeGraph(trainer.tape));
      trainer.session = await Session.open(path, {
        threads: Math.max(1, Math.min(threads - trainer.lanes + 1, mostThreadsInOperator(checkpoint.spec))),
        provider,
        // This fusion would undo the transposing that the rule for Gemm does on purpose.
        settings: { 'optimization.disable_specified_optimizers': 'GemmTransposeFusion' },
      });
      trainer.optimiser = await Optimiser.open([...trainer.parameters.values()], Math.min(threads, 3));
      return trainer;
    } catch (error) {
      (trainer ?? checkpoint).close();
      throw error;
    } finally {
      file.close();
    }
  }

  /**
   * Gives a batch's mean loss over its target tokens, and the norm of that loss's gradient. The gradient itself, times
   * `tokens`, is left in each parameter's first lane.
   */
  async differentiate(batch: Example[], step: number, watch: Watch = {}) {
    const parts = partsOf(batch, this.checkpoint.spec, this.lanes, this.partBytes);
    const losses = parts.map((part) => new Float32Array(part.reduce((sum, { target }) => sum + target.length, 0)));
    for (const { gradients } of this.parameters.values())
      for (const idle of gradients.slice(parts.length)) idle.fill(0);
    await inParallel([...Array(this.lanes).keys()], this.options.threads, async (lane) => {
      for (let part = lane; part < parts.length; part += this.lanes) {
        watch.signal?.throwIfAborted();
        await this.run(parts[part], part, [this.options.seed, step, part], losses[part]);
        watch.onProgress?.();
      }
    });
    const tokens = losses.reduce((sum, { length }) => sum + length, 0);
    const loss = losses.reduce((sum, own) => own.reduce((total, one) => total + one, sum), 0) / tokens;
    return { loss, tokens, norm: (await this.optimiser!.sumGradients()) / tokens };
  }

  /** Takes the step after `step` others, and gives its loss. That is NaN, and no weight changes, if anything is not finite. */
  async step(batch: Example[], step: number, rate: number, watch?: Watch): Promise<number> {
    const { loss, tokens, norm } = await this.differentiate(batch, step, watch);
    if (!Number.isFinite(loss + norm)) return NaN;
    const { clip, weightDecay } = this.options;
    await this.optimiser!.update(
      step + 1,
      rate,
      weightDecay,
      (clip > 0 ? Math.min(1, clip / (norm + 1e-6)) : 1) / tokens,
    );
    return loss;
  }

  /** The whole model as it now is, under the names that Transformers saves. */
  mergedTensors(): LazyTensor[] {
    const { checkpoint, parameters } = this;
    const inner = tensorShapes(checkpoint);
    const { name: output, bias } = this.weights.outputLayer;
    const valuesOf = (name: string): Float32Array =>
      parameters.get(name)?.values ?? this.lora?.merged(name, valuesOf) ?? checkpoint.read(name);
    return [...new Set([...inner.keys(), output, ...(bias ? [outputBias] : [])])].map((name) => ({
      name: inner.has(name) ? checkpoint.savedPrefix + name : name,
      shape: checkpoint.shape(name),
      values: () => valuesOf(name),
    }));
  }

  /** A LoRA run's adapter, under the names that PEFT saves. */
  adapter() {
    const prefix = `base_model.model.${this.checkpoint.savedPrefix}`;
    const tensors = [...this.parameters].map(([name, { shape, values }]) => ({
      name: prefix + name,
      shape,
      values: () => values,
    }));
    return { config: this.lora!.config(), tensors };
  }

  close(): void {
    this.session?.close();
    this.optimiser?.close();
    this.checkpoint.close();
  }

  private run(examples: Example[], index: number, key: unknown, losses: Float32Array): Promise<void> {
    const part = stepInputs(examples, this.checkpoint.spec);
    const inputs = { ...part.inputs, ...this.weights.frozen, ...this.dropout.inputs(key, part.largest) };
    const outputs: Record<string, Tensor> = { losses: column(losses) };
    for (const [name, { shape, values, gradients }] of this.parameters) {
      const { before, after } = gradientNames(name);
      inputs[name] = tensor(values, shape);
      outputs[after] = tensor(gradients[index % this.lanes], shape);
      inputs[before] = index < this.lanes ? tensor(this.zeros, shape) : outputs[after];
    }
    return this.session!.run(inputs, outputs);
  }
}
