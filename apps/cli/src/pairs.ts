import { align, type AlignOptions, rate, type RateOptions } from '#karum';
import { misfits } from '#labels';
import { ProgressBar } from './translate/progress-bar.js';

const someWereNotRated = 3;

export async function runRate(pairs: string, { output = '-', ...flags }: RateOptions): Promise<void> {
  const bar = new ProgressBar('pairs');
  const onProgress: RateOptions['onProgress'] = (progress) =>
    progress.done < progress.total ? bar.update(progress) : bar.stop();
  const rated = await rate(pairs, { ...flags, output, onProgress }).finally(() => bar.stop());
  const failed = rated.filter(({ error }) => error !== undefined);
  console.error(`Rated ${rated.length - failed.length} pairs, and wrote ${rated.filter(({ kept }) => kept).length}.`);
  if (failed.length === 0) return;
  console.error(
    `${failed.length} could not be rated. The first has the id ${JSON.stringify(failed[0].id)}: ${failed[0].error}.`,
  );
  process.exitCode = someWereNotRated;
}

export async function runAlign(pairs: string, { output = '-', ...flags }: AlignOptions): Promise<void> {
  const bar = new ProgressBar('rows');
  const onProgress: AlignOptions['onProgress'] = (progress) =>
    progress.done < progress.total ? bar.update(progress) : bar.stop();
  const parts = await align(pairs, { ...flags, output, onProgress }).finally(() => bar.stop());
  const count = (misfit?: string) => parts.filter((part) => part.misfit === misfit).length;
  console.error(`${parts.at(-1)?.row ?? 0} rows gave ${count()} pairs.`);
  for (const [misfit, words] of Object.entries(misfits))
    if (count(misfit) > 0) console.error(`Left out, ${words}: ${count(misfit)}`);
  if (count() < parts.length && flags.report === undefined) console.error('--report FILE lists what is left out.');
}
