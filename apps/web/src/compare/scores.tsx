import { Text } from '@mantine/core';
import type { ComparedScore, Comparison, Estimate } from '#schemas';
import { Card } from '../shell/card.js';
import { countOf, Tag } from '../shell/parts.js';
import { Table } from './table.js';

const metricNames: Record<ComparedScore['metric'], string> = {
  score: '√(BLEU × chrF++)',
  bleu: 'BLEU',
  chrf: 'chrF++',
};

function WithInterval({ value, interval, signDisplay }: Estimate & Pick<Intl.NumberFormatOptions, 'signDisplay'>) {
  const shown = (number: number) =>
    number.toLocaleString('en', { minimumFractionDigits: 1, maximumFractionDigits: 1, signDisplay });
  return (
    <>
      <b>{shown(value)}</b>{' '}
      <Text span size="sm" c="dimmed">
        {interval.map(shown).join(' to ')}
      </Text>
    </>
  );
}

export function Scores({ scores }: Pick<Comparison, 'scores'>) {
  if (!scores) return <Text c="dimmed">There are no scores, since neither job has a column of references.</Text>;
  return (
    <Card title="Scores">
      <Table
        columns={['Metric', 'First', 'Second', 'Difference', 'Better']}
        rows={scores.metrics.map(({ metric, first, second, difference, pValue, better }) => ({
          key: metric,
          cells: [
            metricNames[metric],
            <WithInterval key="first" {...first} />,
            <WithInterval key="second" {...second} />,
            <WithInterval key="difference" {...difference} signDisplay="exceptZero" />,
            <span key="better">
              <Tag tone={better && 'good'}>{better ?? 'too close to tell'}</Tag>{' '}
              <Text span size="sm" c="dimmed">
                p = {pValue.toFixed(3)}
              </Text>
            </span>,
          ],
        }))}
      />
      <Text size="sm" c="dimmed">
        On {countOf(scores.rows, 'row')} with a reference, with 95% intervals. The difference is the second's score less
        the first's. Corrections are left out.
      </Text>
    </Card>
  );
}
