// LoRA (Hu et al., 2021): a frozen matrix W acts as W + scale B A, where A and B are thin and B starts at zero.
import { addProduct, type Checkpoint, type LazyTensor, type Part, seededValues } from '#checkpoint';
import { InputError } from '#errors';

export interface LoraOptions {
  rank: number;
  /** Of each attention or feed-forward layer. */
  parts: string[];
}

/** PEFT's `lora_alpha` over the rank. */
export const loraScale = 2;

export const factorNames = (matrix: string): string[] =>
  ['A', 'B'].map((factor) => matrix.replace(/weight$/, `lora_${factor}.weight`));

export class Lora {
  /** The names of the matrices that are adapted. */
  readonly matrices = new Set<string>();

  constructor(
    private readonly checkpoint: Checkpoint,
    private readonly options: LoraOptions,
    private readonly seed: unknown,
  ) {
    for (const stack of ['encoder', 'decoder'] as const)
      for (let layer = 0; layer < checkpoint.spec[`${stack}Layers`]; layer++)
        for (const part of options.parts as Part[]) {
          const attentions = stack === 'encoder' ? (['self'] as const) : (['self', 'cross'] as const);
          for (const sublayer of part.length === 1 ? attentions : (['feedForward'] as const)) {
            const name = `${checkpoint.layerModule(stack, layer, sublayer, part)}.weight`;
            if (checkpoint.has(name)) this.matrices.add(name);
          }
        }
    if (this.matrices.size === 0)
      throw new InputError(`This model has no module ${options.parts.join(' or ')} to adapt.`);
  }

  /** The factors of every adapted matrix, as they start. */
  *factors(): Generator<LazyTensor> {
    const { rank } = this.options;
    for (const matrix of this.matrices) {
      const [[outputs, inputs], [a, b]] = [this.checkpoint.shape(matrix), factorNames(matrix)];
      // Uniform within 1 / sqrt(inputs), as in PEFT.
      yield {
        name: a,
        shape: [rank, inputs],
        values: () => seededValues(JSON.stringify([this.seed, a]), rank * inputs, (3 * inputs) ** -0.5),
      };
      yield { name: b, shape: [outputs, rank], values: () => new Float32Array(outputs * rank) };
    }
  }

  merged(matrix: string, valuesOf: (factor: string) => Float32Array): Float32Array {
    const sum = this.checkpoint.read(matrix);
    if (!this.matrices.has(matrix)) return sum;
    const [a, b] = factorNames(matrix).map(valuesOf);
    addProduct(
      sum,
      b.map((value) => value * loraScale),
      a,
      this.options.rank,
    );
    return sum;
  }

  /** The content of PEFT's adapter_config.json. */
  config() {
    const { rank } = this.options;
    const modules = new Set([...this.matrices].map((name) => name.split('.').at(-2)!));
    return {
      peft_type: 'LORA',
      task_type: 'SEQ_2_SEQ_LM',
      r: rank,
      lora_alpha: loraScale * rank,
      lora_dropout: 0,
      bias: 'none',
      target_modules: [...modules],
    };
  }
}
