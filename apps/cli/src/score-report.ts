import type { Score } from '#karum';
import { table } from './table.js';

const metrics = [
  ['bleu', 'BLEU'],
  ['chrf', 'chrF++'],
  ['score', 'Score'],
] as const;

const fixed = (value: number) => value.toFixed(2);
export const signed = (value: number) => `${value > 0 ? '+' : ''}${fixed(value)}`;

function rowTable(rows: NonNullable<Score['rows']>): string {
  const cells = rows.map((row) => [row.id, ...metrics.map(([metric]) => fixed(row[metric]))]);
  return table([['Id', ...metrics.map(([, label]) => label)], ...cells]);
}

function corpusTable({ baseline, interval, ...scores }: Score): string {
  const header = ['', 'Output', '95% interval', ...(baseline ? ['Baseline', 'Difference', '95% interval', 'p'] : [])];
  const cells = metrics.map(([metric, label]) => {
    const own = [label, fixed(scores[metric]), interval[metric].map(fixed).join(' to ')];
    if (!baseline) return own;
    const { difference, differenceInterval, pValue } = baseline;
    const range = differenceInterval[metric].map(signed).join(' to ');
    return [...own, fixed(baseline[metric]), signed(difference[metric]), range, pValue[metric].toFixed(3)];
  });
  return table([header, ...cells]);
}

/** An evaluation for a person to read. */
export function scoreReport(evaluation: Score): string {
  const { rows, signature } = evaluation;
  return [...(rows ? [rowTable(rows)] : []), corpusTable(evaluation), signature].join('\n\n');
}
