import { select } from '#mbr';
import type { Draw, Outcome, Recipe } from '#schemas';
import { divide, endOfRound } from '#search';
import type { SearchTask, Source } from '../schedule/task.js';

/** Runs a source's searches round by round. A round wider than `rows` is several tasks, with the same draws. */
export async function runRounds(
  source: Source,
  recipe: Recipe,
  rows: number,
  run: (task: SearchTask, isLater: boolean) => Promise<Outcome>,
): Promise<Outcome> {
  const draws: Draw[] = [];
  for (let from = 0; from < recipe.searches.length; from = endOfRound(recipe, from)) {
    if (from > 0 && agreement(draws, recipe) >= recipe.searches[from].unlessAgreed!) break;
    const outcomes = divide(recipe, from, rows).map((parts) =>
      run({ source, parts, width: parts.reduce((sum, { width }) => sum + width, 0) }, from > 0),
    );
    for (const outcome of await Promise.all(outcomes)) {
      if ('error' in outcome) return outcome;
      draws.push(...outcome.draws);
    }
  }
  return { draws };
}

function agreement(draws: Draw[], { tokenize }: Recipe): number {
  const pool = draws.map(({ text, stopped }) => ({ text, unsound: stopped !== undefined }));
  return select(pool, { tokenize }).confidence;
}
