import { column, tensor, type Tensor } from '#onnx';
import type { LogitsProcessor, Prefix, ScoreEdits, TokenQuery } from '#search';
import type { Logits, Tempered } from './logits.js';

/** A row's next-token scores as one query wants them. */
export interface Distribution extends Tempered {
  prefix: Prefix;
  processors: LogitsProcessor[];
  /** Whether penalties act on logits, rather than on log-probabilities. */
  onLogits: boolean;
  /** The tiles that can hold the answer, if not all can. */
  tiles?: number[];
}

/** The distinct distributions of some queries, and the index of each query's. */
export function distributionsOf(queries: TokenQuery[], rows: number) {
  const distributions: Distribution[] = [];
  const indices = new Int32Array(queries.length);
  // Queries of one search come together, so the latest distribution of a row is the one worth comparing with.
  const latest = new Int32Array(rows).fill(-1);
  queries.forEach((query, i) => {
    const { prefix, rules } = query;
    const { row } = prefix;
    const temperature = query.type === 'sample' ? query.options.temperature : 1;
    const onLogits = query.type !== 'best' || query.penalise === 'logits';
    const known = latest[row] < 0 ? undefined : distributions[latest[row]];
    if (known?.temperature !== temperature || known.onLogits !== onLogits) {
      latest[row] = distributions.length;
      distributions.push({ prefix, row, temperature, onLogits, processors: rules.processors, tiles: undefined });
    }
    indices[i] = latest[row];
  });
  return { distributions, indices };
}

/** Runs the distributions' processors, and gives a choice graph's inputs with a line of edits for each. */
export function editInputs(distributions: Distribution[], logits: Logits, endToken: number): Record<string, Tensor> {
  // A line needs an entry even if nothing is edited, so each starts with the end token, unchanged.
  const lines = distributions.map(({ prefix, processors }) => {
    const line = new Edits(endToken);
    for (const process of processors) process(prefix, line);
    return line;
  });
  const dims = [lines.length, lines.reduce((most, line) => Math.max(most, line.tokens.length), 0)];
  const tokens = new Int32Array(dims[0] * dims[1]);
  const [penalties, bans] = [new Float32Array(tokens.length), new Float32Array(tokens.length)];
  lines.forEach((line, n) => {
    for (let i = 0, at = n * dims[1]; i < dims[1]; i++, at++) {
      // A short line is padded with its last edit, which does no harm made twice.
      const edit = Math.min(i, line.tokens.length - 1);
      tokens[at] = line.tokens[edit];
      penalties[at] = line.factors[edit] || 1;
      bans[at] = line.factors[edit] ? 0 : -1e30;
    }
  });
  const shift = column(new Float32Array(distributions.map((one) => (one.onLogits ? 0 : -logits.logSumExp(one.row)))));
  return { shift, penalised: tensor(tokens, dims), penalties: tensor(penalties, dims), bans: tensor(bans, dims) };
}

/** Where each token was last put in a line. Shared by all lines, since an entry is checked before it is believed. */
const placeInLine: number[] = [];

/** One entry for each token. A factor of 0 stands for a ban. */
class Edits implements ScoreEdits {
  readonly tokens: number[] = [];
  readonly factors: number[] = [];

  constructor(first: number) {
    this.penalise(first, 1);
  }

  penalise(token: number, factor: number): void {
    const at = placeInLine[token] ?? 0;
    if (this.tokens[at] === token) this.factors[at] *= factor;
    else {
      placeInLine[token] = this.tokens.push(token) - 1;
      this.factors.push(factor);
    }
  }

  ban(token: number): void {
    this.penalise(token, 0);
  }
}
