import type { Report } from '#karum';

const failuresShown = 5;
const doneWithFailedRows = 3;

export const exitCodeOf = ({ flags }: Report): number => (flags.failed > 0 ? doneWithFailedRows : 0);

const rowsOf = (count: number) => `${count} ${count === 1 ? 'row' : 'rows'}`;

function scoreLines({ scores }: Report): string[] {
  if (!scores) return [];
  const line = ({ score, bleu, chrf }: typeof scores.chosen) =>
    `${score.toFixed(2)} (BLEU ${bleu.toFixed(2)}, chrF++ ${chrf.toFixed(2)})`;
  return [`Score ${line(scores.chosen)}; best possible from the pools ${line(scores.best)}`, scores.chosen.signature];
}

/** A finished job in a few lines: its flags, why rows failed, and its score. */
export function summaryOf(report: Report): string {
  const flags = Object.entries(report.flags).flatMap(([flag, count]) => (count > 0 ? `${count} ${flag}` : []));
  const shown = report.failures.slice(0, failuresShown);
  const others = report.flags.failed - shown.length;
  return [
    `Done: ${[rowsOf(report.rows), ...flags].join(', ')}.`,
    // An id is the user's text; quoting it keeps it from breaking a line or steering the terminal.
    ...shown.map(({ position, id, error }) => `Row ${position + 1} (id ${JSON.stringify(id)}) failed: ${error}`),
    ...(others > 0 ? [`Another ${rowsOf(others)} failed.`] : []),
    ...scoreLines(report),
  ].join('\n');
}
