import type { Translation } from '#corpus';
import { InputError } from '#errors';

/** The rows of an output, a reference or a baseline. */
export interface Side {
  /** As messages name it. */
  name: string;
  hasIds: boolean;
  rows: readonly Translation[];
}

const rowsOf = ({ name, rows }: Side) => `${name} has ${rows.length} ${rows.length === 1 ? 'row' : 'rows'}`;

/**
 * Every side's translations in the order of the first side. Sides with ids are joined by id, and the nth row with
 * an id goes with the nth in the others. A side without ids is taken by position.
 */
export function joinSides(sides: readonly Side[]): { ids: string[]; texts: string[][] } {
  const keyed = sides.find(({ hasIds }) => hasIds) ?? sides[0];
  const texts = sides.map((side) => {
    if (side !== keyed && side.hasIds) return joinById(keyed, side);
    if (side.rows.length === sides[0].rows.length) return side.rows.map(({ translation }) => translation);
    throw new InputError(
      `${rowsOf(sides[0])} and ${rowsOf(side)}. Without ids in both, rows are paired by position: give both the same rows.`,
    );
  });
  return { ids: keyed.rows.map(({ id }) => id), texts };
}

function joinById(keyed: Side, side: Side): string[] {
  // Last first, so that `pop` gives an id's rows in order.
  const waiting = new Map<string, string[]>();
  for (const { id, translation } of side.rows.toReversed()) {
    const translations = waiting.get(id);
    if (translations) translations.push(translation);
    else waiting.set(id, [translation]);
  }
  const texts = keyed.rows.map(({ id }) => {
    const translation = waiting.get(id)?.pop();
    if (translation === undefined) throw missingId(id, side, keyed);
    return translation;
  });
  for (const [id, left] of waiting) if (left.length > 0) throw missingId(id, keyed, side);
  return texts;
}

function missingId(id: string, lacking: Side, having: Side): InputError {
  const times = ({ rows }: Side) => rows.filter((row) => row.id === id).length;
  const fault =
    times(lacking) === 0
      ? `The id ${JSON.stringify(id)} is in ${having.name} but not in ${lacking.name}`
      : `The id ${JSON.stringify(id)} is ${times(having)} times in ${having.name} but only ${times(lacking)} in ${lacking.name}`;
  return new InputError(`${fault} (${rowsOf(having)}, ${rowsOf(lacking)}). Give both the same ids.`);
}
