import { Anchor, Button, Group, Stack, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'wouter';
import type { JobList, ServerInfo } from '#schemas';
import { call } from '../api/http.js';
import { isUnderWay } from '../api/queries.js';
import { Empty, Failure, Notice, Pager, Waiting } from '../shell/parts.js';
import { JobSummary } from './summary.js';

const limit = 20;

export function JobsPage({ server }: { server: ServerInfo }) {
  useDocumentTitle('Jobs · Karum');
  const [offset, setOffset] = useState(0);
  // One request for all: a browser would allow only six event streams.
  const { data, error, isPending, refetch } = useQuery({
    queryKey: ['jobs', offset],
    queryFn: () => call<JobList>('jobs', { query: { offset, limit } }),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.jobs.some(isUnderWay) ? 1000 : 5000),
  });
  return (
    <Stack>
      <Group justify="space-between">
        <Title order={1} size="h2">
          Jobs
        </Title>
        <Button component={Link} href="/new">
          New job
        </Button>
      </Group>
      <Failure error={error} retry={refetch} />
      {isPending && <Waiting>Looking for jobs…</Waiting>}
      {data?.total === 0 && (
        <Empty title="No jobs yet">
          <Text c="dimmed">A job translates a file or some pasted text. It goes on if you close this page.</Text>
          <Anchor component={Link} href="/new">
            Translate something
          </Anchor>
        </Empty>
      )}
      {data?.damaged?.map(({ id, error }) => (
        <Notice key={id} tone="bad">
          {error}
        </Notice>
      ))}
      {data?.jobs.map((job) => (
        <article key={job.id} className="card">
          <JobSummary
            job={job}
            server={server}
            title={
              <Anchor component={Link} href={`/jobs/${job.id}`} fw={600} size="lg">
                {job.name}
              </Anchor>
            }
          />
        </article>
      ))}
      {data && (
        <Pager
          offset={offset}
          shown={data.jobs.length}
          total={data.total}
          onNext={() => setOffset(offset + limit)}
          onPrevious={() => setOffset(offset - limit)}
        />
      )}
    </Stack>
  );
}
