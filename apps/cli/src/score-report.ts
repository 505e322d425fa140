import type { Evaluation } from '#metrics';

const metrics = [
  ['bleu', 'BLEU'],
  ['chrf', 'chrF++'],
  ['score', 'Score'],
] as const;

const fixed = (value: number) => value.toFixed(2);
const signed = (value: number) => `${value > 0 ? '+' : ''}${fixed(value)}`;

/** The first column is aligned left and the others right. */
function table(rows: string[][]): string {
  const widths = rows[0].map((_, column) => rows.reduce((width, row) => Math.max(width, row[column].length), 0));
  const pad = (cell: string, column: number) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]));
  return rows.map((row) => row.map(pad).join('  ')).join('\n');
}

function rowTable(rows: NonNullable<Evaluation['rows']>): string {
  // An id is the user's text, and must not break a line or steer the terminal.
  const cells = rows.map((row) => [row.id.replace(/\p{Cc}/gu, ' '), ...metrics.map(([metric]) => fixed(row[metric]))]);
  return table([['Id', ...metrics.map(([, label]) => label)], ...cells]);
}

function corpusTable({ baseline, interval, ...scores }: Evaluation): string {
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
export function scoreReport(evaluation: Evaluation): string {
  const { rows, signature } = evaluation;
  return [...(rows ? [rowTable(rows)] : []), corpusTable(evaluation), signature].join('\n\n');
}
