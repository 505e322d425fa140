import { Group, Stack, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useModels } from '../api/queries.js';
import { countOf, Tag } from './parts.js';

/** bull-board in a frame, so that it has this page's navigation and locks with it. */
export function QueuesPage() {
  useDocumentTitle('Queues · Karum');
  const models = useModels().data;
  return (
    <Stack gap="sm">
      <Group gap="xs">
        <Title order={1} size="h2" mr="xs">
          Queues
        </Title>
        {models?.map(({ name, workers }) => (
          <Tag key={name} tone={workers ? 'good' : 'warn'}>
            {name}: {workers === undefined ? 'the queue cannot be reached' : countOf(workers, 'worker')}
          </Tag>
        ))}
      </Group>
      <iframe className="card board" title="Tasks in each queue" src="queues" />
    </Stack>
  );
}
