import type { ChoiceOptions } from '#network';
import type { Ask, Prefix, Seen } from '#search';
import type { Recipe } from '#schemas';
import { column, tensor, type Tensor } from '#onnx';
import type { Scores, Tempered } from './scores.js';

export type Penalties = Pick<Recipe, 'repetitionPenalty' | 'minNewTokens'> & { endToken: number; banned?: Set<number> };

export const isPenalised = ({ repetitionPenalty, minNewTokens, banned }: Penalties): boolean =>
  repetitionPenalty !== 1 || minNewTokens > 0 || banned !== undefined;

/** How an ask sees its row. */
export interface View extends Tempered {
  prefix: Prefix;
  /** Whether penalties act on logits, rather than on log-probabilities. */
  onLogits: boolean;
  /** The tiles that can hold the answer, if not all can. */
  tiles?: number[];
}

/** The distinct views of some asks, and which is each ask's. */
export interface Views {
  views: View[];
  of: Int32Array;
}

export function viewsOf(asks: Ask[], rows: number): Views {
  const views: View[] = [];
  const of = new Int32Array(asks.length);
  // Asks of one search come together, so the latest view of a row is the one worth comparing with.
  const latest = new Int32Array(rows).fill(-1);
  asks.forEach((ask, i) => {
    const { prefix } = ask;
    const { row } = prefix;
    const temperature = ask.type === 'draw' ? ask.options.temperature : 1;
    const onLogits = ask.type === 'draw' || ask.penalise === 'logits';
    const known = latest[row] < 0 ? undefined : views[latest[row]];
    if (known?.temperature !== temperature || known.onLogits !== onLogits)
      latest[row] = views.push({ prefix, row, temperature, onLogits, tiles: undefined }) - 1;
    of[i] = latest[row];
  });
  return { views, of };
}

/** The inputs of a choice graph. */
export function viewInputs(
  views: View[],
  scores: Scores,
  penalties: Penalties,
  { tilesInView, penalised, tempered }: ChoiceOptions,
): Record<string, Tensor> {
  const lines = new Int32Array(views.length * tilesInView);
  views.forEach(({ row, tiles }, view) => {
    for (let i = 0; i < tilesInView; i++) lines[view * tilesInView + i] = scores.line(row, tiles ? tiles[i] : i);
  });
  const inputs: Record<string, Tensor> = { logits: scores.logits, line: tensor(lines) };
  if (tempered) inputs.coldness = column(new Float32Array(views.map(({ temperature }) => 1 / temperature)));
  if (!penalised) return inputs;
  const shift = column(new Float32Array(views.map(({ row, onLogits }) => (onLogits ? 0 : -scores.normaliser(row)))));
  return { ...inputs, shift, ...penaltyInputs(views, penalties) };
}

/** Each view's line has the end token, banned while it is too early, then the tokens seen, padded with the last. */
function penaltyInputs(
  views: View[],
  { repetitionPenalty, minNewTokens, endToken, banned }: Penalties,
): Record<string, Tensor> {
  const seenWidth =
    1 + (repetitionPenalty === 1 ? 0 : views.reduce((most, { prefix }) => Math.max(most, prefix.seen.count), 0));
  const width = seenWidth + (banned?.size ?? 0);
  const tokens = new Int32Array(views.length * width);
  const penalties = new Float32Array(tokens.length).fill(repetitionPenalty);
  const bans = new Float32Array(tokens.length);
  views.forEach(({ prefix }, view) => {
    const first = view * width;
    tokens[first] = endToken;
    penalties[first] = 1;
    bans[first] = prefix.length < minNewTokens ? -1e30 : 0;
    let seen: Seen | undefined;
    for (let i = 1; i < seenWidth; i++) {
      seen = seen ? (seen.rest ?? seen) : prefix.seen;
      tokens[first + i] = seen.token;
    }
    tokens.set([...(banned ?? [])], first + seenWidth);
    bans.fill(-1e30, first + seenWidth, first + width);
  });
  const dims = [views.length, width];
  return { penalised: tensor(tokens, dims), penalties: tensor(penalties, dims), bans: tensor(bans, dims) };
}
