import { InputError } from '#errors';
import { train, type TrainOptions, type TrainingWatch } from '#karum';
import type { TrainingDetails } from '#schemas';
import { describeCounts } from '#training';
import { printable } from './table.js';
import { abortOnInterrupt } from './translate/interrupt.js';
import { duration, ProgressBar, say } from './translate/progress-bar.js';

export type TrainFlags = TrainOptions & { plan?: string };

const stoppedEarly = 3;

export function trainingSummary({ result, curve }: TrainingDetails['training']): string {
  const { ended, step, score, isAdapter } = result!;
  const why = {
    finished: 'Done',
    'no longer improving': 'Done early, since the score no longer improved',
    'loss not finite': 'Stopped, since the loss was not finite. Try a lower --learning-rate',
  }[ended];
  const kept =
    step === 0 ? 'The model is kept as it was' : `The ${isAdapter ? 'adapter' : 'model'} is that of step ${step}`;
  const start = curve.find((point) => point.step === 0)?.score ?? 0;
  const doubt =
    start > (score ?? Infinity)
      ? ` The model that it started from scores ${start.toFixed(2)}: unless that was trained on these pairs, it is the better one.`
      : '';
  return `${why}. ${kept}${score === undefined ? '' : `, with a validation score of ${score.toFixed(2)}`}.${doubt}`;
}

/** Runs a training with a progress bar, ends with its summary, and sets the exit code. */
export async function attendTraining(
  server: string | undefined,
  run: (watch: TrainingWatch) => Promise<TrainingDetails['training']>,
) {
  const signal = abortOnInterrupt(
    server === undefined ? 'Stopped. The same command resumes.' : 'Stopped watching. The job goes on.',
  );
  const bar = new ProgressBar('steps');
  try {
    const training = await run({
      signal,
      onNotice: say,
      onPlan({ data, validationPairs }) {
        for (const [stage, files] of data.entries())
          for (const counts of files)
            say(
              `${data.length > 1 ? `Stage ${stage + 1}, ` : ''}${printable(counts.name)}: ${describeCounts(counts)}.`,
            );
        say(
          validationPairs > 0
            ? `Validating on ${validationPairs} pairs.`
            : 'With no pairs to validate on, the last weights are the result.',
        );
      },
      onStep: ({ done, total, loss, secondsLeft }) =>
        bar.show(
          done,
          total,
          `, loss ${loss.toFixed(3)}${secondsLeft === undefined ? '' : `, ${duration(secondsLeft)} left`}`,
        ),
      onValidation: ({ step, score }) => say(`Step ${step}: validation score ${score.toFixed(2)}`),
    });
    bar.stop();
    console.error(trainingSummary(training));
    if (training.result!.ended === 'loss not finite') process.exitCode = stoppedEarly;
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    bar.stop();
  }
}

export function runTrain(pairs: string[], { plan, ...flags }: TrainFlags): Promise<void> {
  if ((plan === undefined) === (pairs.length === 0)) throw new InputError('Give either files of pairs or --plan.');
  const onStart: TrainOptions['onStart'] = ({ job, resumed }) =>
    console.error(`${resumed ? 'Resuming job' : 'Job'} ${job}`);
  return attendTraining(flags.server, (watch) =>
    train(plan === undefined ? pairs : { plan }, { ...flags, ...watch, onStart }),
  );
}
