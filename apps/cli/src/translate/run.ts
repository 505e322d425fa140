import { type JobsOptions, type Report, translate, type TranslateOptions } from '#karum';
import { parseUtility } from '#mbr';
import { printable } from '../table.js';
import { abortOnInterrupt } from './interrupt.js';
import { ProgressBar, say } from './progress-bar.js';
import { exitCodeOf, summaryOf } from './summary.js';

export type TranslateFlags = Omit<TranslateOptions, 'utility'> & { utility?: string };

/** Runs a job with a progress bar, ends with its summary, and sets the exit code. */
export async function attend(server: string | undefined, run: (watch: JobsOptions) => Promise<Report>): Promise<void> {
  const goesOn = 'Stopped watching. The same command watches again, and karum jobs cancel stops the job.';
  const signal = abortOnInterrupt(server === undefined ? 'Stopped. The same command resumes.' : goesOn);
  const bar = new ProgressBar();
  try {
    const report = await run({
      signal,
      onNotice: say,
      onProgress: (progress) => {
        bar.update(progress);
        // Standard output may be the same terminal, and comes next.
        if (progress.done === progress.total) bar.stop();
      },
    });
    console.error(summaryOf(report));
    process.exitCode = exitCodeOf(report);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    bar.stop();
  }
}

export function runTranslate(input: string, { utility, output = '-', ...flags }: TranslateFlags): Promise<void> {
  return attend(flags.server, async (watch) => {
    const { report } = await translate(input, {
      ...flags,
      ...watch,
      utility: utility === undefined ? undefined : parseUtility(utility),
      output,
      onStart: ({ job, name, resumed, device }) =>
        console.error(
          `${resumed ? 'Resuming job' : 'Job'} ${job}${device ? ` on ${device}` : ''}${resumed ? `. It exists already, as ${printable(name)}.` : ''}`,
        ),
    });
    return report;
  });
}
