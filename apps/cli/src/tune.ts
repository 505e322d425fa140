import { tune, type TuneOptions } from '#karum';
import { weightsOf } from '#mbr';
import { signed } from './score-report.js';

export async function runTune(job: string, { output = '-', ...flags }: TuneOptions): Promise<void> {
  const { recipe, rows, folds, before, after, interval } = await tune(job, { ...flags, output });
  const mix = Object.entries(weightsOf(recipe.utility ?? 'bleu-chrf')).map((term) => term.join('='));
  console.error(
    `On ${rows} rows in ${folds} folds, each chosen with weights fitted to the others: ` +
      `${before.toFixed(2)} to ${after.toFixed(2)}, ${signed(after - before)} (95% interval ${interval.map(signed).join(' to ')}).\n` +
      `${after > before ? 'The recipe has' : "That is no gain, so the recipe keeps the job's"} --utility ${mix.join(',')}`,
  );
}
