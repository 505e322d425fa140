import { SingleBar } from 'cli-progress';
import type { Progress } from '#karum';

/** Prints a line in place of a bar that is being drawn. */
export const say = (line: string): void => console.error(`${process.stderr.isTTY ? '\r\u001B[K' : ''}${line}`);

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function paceOf({ rate, secondsLeft }: Progress): string {
  if (rate === undefined) return '';
  const left = secondsLeft === undefined ? '' : `, ${duration(secondsLeft)} left`;
  return `, ${rate < 10 ? rate.toPrecision(2) : Math.round(rate)} a second${left}`;
}

/** A bar on standard error or, when that is no terminal, a line every ten seconds. */
export class ProgressBar {
  private started = false;
  private readonly bar = new SingleBar({
    format: `${process.stderr.isTTY ? '{bar} ' : ''}{value}/{total} {unit}{pace}`,
    barsize: 24,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    noTTYOutput: true,
    notTTYSchedule: 10_000,
    linewrap: true,
    gracefulExit: false,
  });

  constructor(private readonly unit = 'segments') {}

  readonly update = (progress: Progress): void => this.show(progress.done, progress.total, paceOf(progress));

  show(done: number, total: number, pace: string): void {
    const payload = { unit: this.unit, pace };
    if (this.started) return this.bar.update(done, payload);
    this.started = true;
    this.bar.start(total, done, payload);
  }

  stop(): void {
    this.bar.stop();
  }
}
