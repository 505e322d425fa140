import { translate, type TranslateOptions } from '#karum';
import { parseUtility } from '#mbr';
import { abortOnInterrupt } from './interrupt.js';
import { ProgressBar } from './progress-bar.js';
import { summaryOf } from './summary.js';

export type TranslateFlags = Omit<TranslateOptions, 'utility'> & { utility?: string };

const doneWithFailedRows = 3;

export async function runTranslate(input: string, { utility, output = '-', ...flags }: TranslateFlags): Promise<void> {
  const signal = abortOnInterrupt('Stopped. The same command resumes.');
  const bar = new ProgressBar();
  try {
    const { report } = await translate(input, {
      ...flags,
      utility: utility === undefined ? undefined : parseUtility(utility),
      output,
      signal,
      onStart: ({ job, resumed, device }) =>
        console.error(`${resumed ? 'Resuming job' : 'Job'} ${job}${device ? ` on ${device}` : ''}`),
      onProgress: (progress) => {
        bar.update(progress);
        // Standard output may be the same terminal, and comes next.
        if (progress.done === progress.total) bar.stop();
      },
    });
    console.error(summaryOf(report));
    if (report.flags.failed > 0) process.exitCode = doneWithFailedRows;
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    bar.stop();
  }
}
