import { Anchor, Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { Link } from 'wouter';
import type { ServedModel } from '#schemas';
import { useModels } from '../api/queries.js';
import { Table } from '../compare/table.js';
import { Empty, Failure, Tag, Waiting } from '../shell/parts.js';
import { directionOf, languageName, sizeOf } from './facts.js';

const unknown = (
  <Text span c="dimmed">
    Not stated
  </Text>
);

function Name({ model: { name, training, workers } }: { model: ServedModel }) {
  const query = new URLSearchParams({ model: name });
  return (
    <>
      <Text fw={600}>{training?.name ?? name}</Text>
      {training && (
        <Text size="xs" c="dimmed">
          {name}
        </Text>
      )}
      <Group gap="sm">
        <Anchor component={Link} href={`/new?${query}`} size="sm" aria-label={`Translate with ${name}`}>
          Translate
        </Anchor>
        <Anchor component={Link} href={`/train?${query}`} size="sm" aria-label={`Train from ${name}`}>
          Train
        </Anchor>
        {workers === 0 && <Tag tone="warn">no worker</Tag>}
      </Group>
    </>
  );
}

function Languages({ model }: { model: ServedModel }) {
  const direction = directionOf(model);
  if (!model.languages) return direction ?? unknown;
  return (
    <details>
      <summary>{direction}</summary>
      <Text size="sm">{model.languages.map(languageName).sort().join(', ')}</Text>
    </details>
  );
}

function Origin({ model: { origin, repository, training } }: { model: ServedModel }) {
  if (repository) {
    return (
      <Anchor href={`https://huggingface.co/${repository}`} target="_blank" rel="noreferrer">
        {repository}
      </Anchor>
    );
  }
  if (!training) return origin === 's3' ? "The server's object storage" : 'A folder on the server';
  return (
    <>
      <Anchor component={Link} href={`/jobs/${training.job}`}>
        Trained here from {training.base ?? 'random weights'}
      </Anchor>
      {training.score !== undefined && (
        <Text size="sm" c="dimmed">
          Validation score {training.score.toFixed(1)}
        </Text>
      )}
    </>
  );
}

function rowOf(model: ServedModel) {
  const cells = [
    <Name key="name" model={model} />,
    <Languages key="languages" model={model} />,
    sizeOf(model) ?? unknown,
    model.licence ?? unknown,
    <Origin key="origin" model={model} />,
  ];
  return { key: model.name, cells };
}

export function ModelsPage() {
  useDocumentTitle('Models · Karum');
  const { data: models, error, isPending, refetch } = useModels();
  return (
    <Stack>
      <Title order={1} size="h2">
        Models
      </Title>
      <Failure error={error} retry={refetch} />
      {isPending && <Waiting>Looking for models…</Waiting>}
      {models?.length === 0 && (
        <Empty title="This server has no models">
          <Anchor component={Link} href="/train">
            Train a new one
          </Anchor>
        </Empty>
      )}
      {models && models.length > 0 && (
        <Stack className="card" gap="xs">
          <Table columns={['Model', 'Languages', 'Parameters', 'Licence', 'Origin']} rows={models.map(rowOf)} />
          <Text size="sm" c="dimmed">
            Confirm a licence on the model's card before you rely on it.
          </Text>
        </Stack>
      )}
    </Stack>
  );
}
