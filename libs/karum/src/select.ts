import { InputError, parseInput } from '#errors';
import { asDraw, type Draw, select as selectDraws, type Selection, type SelectOptions as PoolOptions } from '#mbr';
import { utilitySchema } from '#mbr';

export interface SelectOptions extends PoolOptions {
  /** Each gives a number for every distinct text. A utility weighs `comet` as `scores.comet`. */
  scores?: Record<string, (texts: string[], source?: string) => ArrayLike<number>>;
}

function withScores(draws: Draw[], { scores = {}, source }: SelectOptions): Draw[] {
  const texts = [...new Set(draws.map(({ text }) => text))];
  for (const [name, score] of Object.entries(scores)) {
    const values = score([...texts], source);
    if (values.length !== texts.length)
      throw new InputError(`The function ${name} must return a list of ${texts.length} numbers, one for each text.`);
    const byText = new Map(texts.map((text, i) => [text, values[i]]));
    draws = draws.map((draw) => ({ ...draw, scores: { ...draw.scores, [name]: byText.get(draw.text)! } }));
  }
  return draws;
}

/** Ranks a pool by how well each candidate agrees with the rest. The winner is `candidates[0]`. */
export function select(pool: readonly (string | Draw)[], options: SelectOptions = {}): Selection {
  const utility = parseInput(utilitySchema.optional(), options.utility, 'utility');
  return selectDraws(withScores(pool.map(asDraw), options), { ...options, utility });
}
