import { type Input, openPairs, type Pair, type RowOptions, type Rows } from '#corpus';
import { isPairs, type PairsInput } from '#translation';

export interface PairsOptions extends Omit<RowOptions, 'keepColumns' | 'allowEmpty'> {
  targetColumn?: string;
  /** A file to write, or `-` for standard output. */
  output?: string;
  format?: string;
}

export const fileOf = (input: PairsInput): Input | undefined => (isPairs(input) ? undefined : input);

/** A file's pairs with their other columns, or the given ones as if they were a file's. */
export async function openGivenPairs(input: PairsInput, options: PairsOptions): Promise<Rows<Pair>> {
  if (!isPairs(input))
    return openPairs(input, { ...options, translationColumn: options.targetColumn, keepColumns: true });
  const pairs = input.map(({ source, translation }, i) => ({ id: String(i), source, translation }));
  async function* batches() {
    yield pairs;
  }
  return { name: 'pairs', hasIds: false, otherColumns: [], columnTypes: {}, batches: batches(), async close() {} };
}
