import type { Ask, Recipe, Seen } from '#search';
import { type Tensor, tensor } from '../runtime/session.js';
import type { Step } from './decoder.js';

export type Penalties = Pick<Recipe, 'repetitionPenalty' | 'minNewTokens'> & { endToken: number };

const temperatureOf = (ask: Ask) => (ask.type === 'draw' ? ask.options.temperature : 1);
const onLogits = (ask: Ask) => ask.type === 'draw' || ask.penalise === 'logits';

/** The distinct ways in which some asks see a step's rows, as the inputs of a choice graph. */
export class Views {
  /** Each ask's view. */
  readonly of: Int32Array;
  readonly count: number;
  readonly penalised: boolean;
  readonly inputs: Record<string, Tensor>;

  constructor(asks: Ask[], step: Step, penalties: Penalties, tempered: boolean) {
    const firsts: Ask[] = [];
    const rows: number[] = [];
    // Asks of one search come together, so the latest view of a row is the one worth comparing with.
    const latest = new Int32Array(step.normaliser.length).fill(-1);
    this.of = new Int32Array(asks.length);
    asks.forEach((ask, i) => {
      const { row } = ask.prefix;
      const known = latest[row] < 0 ? undefined : firsts[latest[row]];
      if (!known || temperatureOf(known) !== temperatureOf(ask) || onLogits(known) !== onLogits(ask)) {
        latest[row] = firsts.push(ask) - 1;
        rows.push(row);
      }
      this.of[i] = latest[row];
    });
    this.count = firsts.length;
    this.penalised = penalties.repetitionPenalty !== 1 || penalties.minNewTokens > 0;
    this.inputs = { logProbs: step.logProbs, row: tensor(Int32Array.from(rows)) };
    if (tempered) this.inputs.coldness = column(firsts.map((ask) => 1 / temperatureOf(ask)));
    if (this.penalised) {
      this.inputs.shift = column(firsts.map((ask, view) => (onLogits(ask) ? step.normaliser[rows[view]] : 0)));
      Object.assign(this.inputs, penaltyInputs(firsts, penalties));
    }
  }
}

const column = (values: number[]) => tensor(new Float32Array(values), [values.length, 1]);

/** Each view's line has the end token, banned while it is too early, then the tokens seen, padded with the last. */
function penaltyInputs(views: Ask[], { repetitionPenalty, minNewTokens, endToken }: Penalties): Record<string, Tensor> {
  const width =
    1 + (repetitionPenalty === 1 ? 0 : views.reduce((most, { prefix }) => Math.max(most, prefix.seen.count), 0));
  const tokens = new Int32Array(views.length * width);
  const penalties = new Float32Array(tokens.length).fill(repetitionPenalty);
  const bans = new Float32Array(tokens.length);
  views.forEach(({ prefix }, view) => {
    const first = view * width;
    tokens[first] = endToken;
    penalties[first] = 1;
    bans[first] = prefix.length < minNewTokens ? -1e30 : 0;
    let seen: Seen | undefined;
    for (let i = 1; i < width; i++) {
      seen = seen ? (seen.rest ?? seen) : prefix.seen;
      tokens[first + i] = seen.token;
    }
  });
  const dims = [views.length, width];
  return { penalised: tensor(tokens, dims), penalties: tensor(penalties, dims), bans: tensor(bans, dims) };
}
