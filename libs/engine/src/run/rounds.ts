import type { Draw, Outcome, Recipe } from '#schemas';
import { divide, endOfRound } from '#search';
import type { SearchTask, Source } from '../schedule/task.js';

export type RunSearchTask = (task: Omit<SearchTask, 'id'>, isLater: boolean) => Promise<Outcome>;
type Agreement = (draws: Draw[]) => Promise<number>;

async function joined(outcomes: Promise<Outcome>[]): Promise<Outcome> {
  const all = await Promise.all(outcomes);
  return (
    all.find((outcome) => 'error' in outcome) ?? { draws: all.flatMap((one) => ('draws' in one ? one.draws : [])) }
  );
}

/** Runs a source's searches round by round. A round wider than `rows` is several tasks, with the same draws. */
export async function runRounds(
  source: Source,
  recipe: Recipe,
  rows: number,
  run: RunSearchTask,
  agreement: Agreement,
): Promise<Outcome> {
  const draws: Draw[] = [];
  for (let from = 0; from < recipe.searches.length; from = endOfRound(recipe, from)) {
    if (from > 0 && (await agreement(draws)) >= recipe.searches[from].unlessAgreed!) break;
    const outcome = await joined(
      divide(recipe, from, rows).map((parts) =>
        run({ source, parts, width: parts.reduce((sum, { width }) => sum + width, 0) }, from > 0),
      ),
    );
    if ('error' in outcome) return outcome;
    draws.push(...outcome.draws);
  }
  return { draws };
}

/** Gives a draw for each of a source's targets, which are rated so many `rows` at a time. */
export function runRatings(source: Source, rows: number, run: RunSearchTask): Promise<Outcome> {
  const { length } = source.targets!;
  return joined(
    Array.from({ length: Math.ceil(length / rows) }, (_, i) => {
      const width = Math.min(rows, length - i * rows);
      return run({ source, parts: [{ search: 0, first: i * rows, width }], width }, false);
    }),
  );
}
