import { parseInput } from '#errors';
import { type Draw, select as selectDraws, type Selection, type SelectOptions, utilitySchema } from '#mbr';

/** Ranks a pool by how well each candidate agrees with the rest. The winner is `candidates[0]`. */
export function select(pool: readonly (string | Draw)[], options: SelectOptions = {}): Selection {
  const draws = pool.map((draw) => (typeof draw === 'string' ? { text: draw } : draw));
  return selectDraws(draws, { ...options, utility: parseInput(utilitySchema.optional(), options.utility, 'utility') });
}
