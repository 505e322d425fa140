import { loadTokenizer, maxSourceTokens, type ModelSpec, readConfig, type Tokenizer, usesBytes } from '#checkpoint';
import type { TrainingData } from '#schemas';
import type { Example } from '#trainer';
import type { Pairs } from '../objects.js';
import type { Dataset } from './batches.js';
import { spanMasker } from './spans.js';
import { subwordDropout } from './subword-dropout.js';

/** Attention's memory grows with the square of a length. Longer pairs are counted and left out. */
const mostTokens = 1024;
/** A masked span is about three words' pieces, as in T5, or twenty bytes, as in ByT5. */
const spanLengths = { subwords: 3, bytes: 20 };
const mostSentinels = 100;

/** Turns a file's pairs into examples for one model. */
export class PairTokenizer {
  private constructor(
    readonly spec: ModelSpec,
    private readonly tokenizer: Tokenizer,
    private readonly spanLength: number,
  ) {}

  static async of(folder: string): Promise<PairTokenizer> {
    return new PairTokenizer(
      readConfig(folder).spec,
      await loadTokenizer(folder),
      spanLengths[usesBytes(folder) ? 'bytes' : 'subwords'],
    );
  }

  private get longest(): number {
    return Math.min(mostTokens, maxSourceTokens(this.spec));
  }

  example([source, target]: Pairs[number], { prefix, from, to }: TrainingData): Example {
    const { tokenizer } = this;
    return {
      source: Int32Array.from(tokenizer.encode(prefix + source, { from, to })),
      target: Int32Array.from(tokenizer.encodeTarget(target, { from, to })),
    };
  }

  isTooLong = ({ source, target }: Example): boolean => Math.max(source.length, target.length) > this.longest;
  canRead = (source: string): boolean => this.tokenizer.unknownCharacters(source).length === 0;
  /** A target that it cannot write would teach the model to write the unknown token. */
  canWrite({ target }: Example, data: TrainingData): boolean {
    const dropped = (tokens: ArrayLike<number>) =>
      Array.from(tokens).filter((token) => this.tokenizer.drops(token)).length;
    // An empty target has the control tokens that every target has.
    return dropped(target) === dropped(this.tokenizer.encodeTarget('', data));
  }

  dataset(examples: Example[], { task, weight }: TrainingData, cutRate = 0): Dataset {
    const { vocabSize, startToken, endToken } = this.spec;
    if (task === 'translate')
      return {
        examples,
        weight,
        vary: cutRate > 0 ? subwordDropout(this.tokenizer, vocabSize, cutRate, this.longest) : undefined,
      };
    const sentinels: number[] = [];
    for (let token = vocabSize - 1; token >= 0 && sentinels.length < mostSentinels; token--)
      if (this.tokenizer.drops(token) && token !== startToken && token !== endToken) sentinels.push(token);
    return {
      examples,
      weight,
      vary: spanMasker(sentinels, this.spanLength, endToken),
    };
  }
}
