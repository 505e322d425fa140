import { Button, Group, Stack, Text, Title } from '@mantine/core';
import { Link } from 'wouter';
import type { CurvePoint, DataCounts, Samples, ServedTraining, TrainingReport } from '#schemas';
import { Card } from '../shell/card.js';
import { Table } from '../compare/table.js';
import { count, Notice } from '../shell/parts.js';
import { Curve } from './curve.js';

const endings: Record<TrainingReport['ended'], string> = {
  finished: 'The training took all its steps.',
  'no longer improving': 'The training ended early, since the score was no longer improving.',
  'loss not finite': 'The training stopped at a loss that was not finite. Try a lower learning rate.',
};

const leftOut = {
  tooLong: 'too long',
  unwritable: 'with a character that the model cannot write',
  empty: 'empty',
} satisfies Partial<Record<keyof DataCounts, string>>;

const pointsOf = (curve: CurvePoint[], field: 'loss' | 'score') =>
  curve.flatMap(({ step, [field]: value }) => (value === undefined ? [] : [{ step, value }]));

function Result({ model, step, score, ended, curve }: TrainingReport & { curve: CurvePoint[] }) {
  const start = curve.find((point) => point.step === 0)?.score ?? 0;
  const query = new URLSearchParams({ model });
  return (
    <>
      <Group className="card" justify="space-between">
        <Text>
          {endings[ended]} The model has the weights of step {count(step)}.
        </Text>
        <Group gap="xs">
          <Button component={Link} href={`/new?${query}`}>
            Translate with this model
          </Button>
          <Button component={Link} href={`/train?${query}`} variant="default">
            Train it further
          </Button>
        </Group>
      </Group>
      {start > (score ?? Infinity) && (
        <Notice tone="warn">
          The model that it started from scores {start.toFixed(2)}. Unless that was trained on these pairs, it is the
          better one.
        </Notice>
      )}
    </>
  );
}

function SampleTable({ step, pairs }: Samples) {
  return (
    <Stack className="card" component="section" gap="xs">
      <Title order={2} size="h5">
        Sample translations at step {count(step)}
      </Title>
      <Table
        columns={['Source', 'Translation', 'Reference']}
        rows={pairs.map(({ source, translation, reference }, key) => ({
          key,
          cells: [source, translation, reference],
        }))}
      />
    </Stack>
  );
}

function Files({ files }: { files: DataCounts[] }) {
  const leftOutOf = (file: DataCounts) =>
    Object.entries(leftOut).flatMap(([reason, words]) => {
      const rows = file[reason as keyof typeof leftOut];
      return rows > 0 ? `${count(rows)} ${words}` : [];
    });
  return (
    <Card title="Pairs">
      <Table
        columns={['File', 'Used', 'Held out', 'Left out']}
        rows={files.map((file, key) => ({
          key,
          cells: [file.name, count(file.used), count(file.heldOut), leftOutOf(file).join(', ') || '0'],
        }))}
      />
    </Card>
  );
}

export function TrainingView({ job: { training } }: { job: ServedTraining }) {
  const { steps, curve, samples, validationPairs, data, result } = training;
  if (steps.total === 0) return null;
  const notYet = 'The curve begins at the first checkpoint.';
  const notValidated =
    'No pairs are held out, so there is no score. Train with a file of validation pairs to have one.';
  return (
    <>
      {result && <Result {...result} curve={curve} />}
      <div className="curves">
        <Curve title="Training loss" points={pointsOf(curve, 'loss')} lastStep={steps.total} absence={notYet} />
        <Curve
          title="Validation score"
          points={pointsOf(curve, 'score')}
          lastStep={steps.total}
          keptStep={result?.step}
          absence={validationPairs > 0 ? notYet : notValidated}
        />
      </div>
      {samples && <SampleTable {...samples} />}
      <Files files={data.flat()} />
    </>
  );
}
